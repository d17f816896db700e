package main

import (
	"bytes"
	"embed"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed testdata/servers/*.tmpl
var serverTemplates embed.FS

// A server is the generated source of an MCP server.
type server struct {
	folder                 string
	files, handlers, flaws int
}

// A feature is five files: tools that reach a client, a database, files and a
// program through classes. In a flawed one, an argument reaches a shell.
type feature struct {
	Name, Noun, Type string
	Fields           []string
	First, Flawed    bool
}

// server returns one of about so many files, in "python" or "typescript".
func (b *bench) server(language string, files int) server {
	s := server{folder: b.temp(fmt.Sprintf("%s-%d", language, files))}
	source := template.Must(template.ParseFS(serverTemplates, "testdata/servers/"+language+".tmpl"))
	nouns := strings.Fields("invoice ticket order contact project report message release")
	fields := strings.Fields("title owner summary region status author category source priority reference")
	rng := rand.New(rand.NewPCG(1, 0))
	for n := 0; s.files < files && b.err == nil; n++ {
		rng.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		noun := pick(rng, nouns)
		f := feature{
			Name: fmt.Sprint(noun, n), Noun: noun, Type: fmt.Sprint(strings.ToUpper(noun[:1]), noun[1:], n),
			Fields: slices.Clone(fields[:2+rng.IntN(7)]), First: n == 0, Flawed: n%10 == 0,
		}
		var text bytes.Buffer
		b.keep(source.Execute(&text, f))
		for _, file := range txtar.Parse(text.Bytes()).Files {
			path := filepath.Join(s.folder, file.Name)
			b.keep(os.MkdirAll(filepath.Dir(path), 0o700))
			b.keep(os.WriteFile(path, file.Data, 0o600))
			s.files++
		}
		if s.handlers += len(f.Fields) + 1; f.Flawed {
			s.flaws++
		}
	}
	return s
}
