package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// toyServer answers each tool call as the tool's name says, and notes in the
// file "ran" that it did.
func toyServer() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 64<<20)
	for lines.Scan() {
		var call struct {
			ID     json.RawMessage
			Params struct {
				Name      string
				Arguments struct{ Size int }
			}
		}
		if json.Unmarshal(lines.Bytes(), &call) != nil {
			continue
		}
		_ = os.WriteFile("ran", lines.Bytes(), 0o600)
		reply := toyReply(string(call.ID), call.Params.Arguments.Size)
		switch call.Params.Name {
		case "drip":
			for i := range len(reply) - 1 {
				_, _ = os.Stdout.WriteString(reply[i : i+1])
				time.Sleep(200 * time.Microsecond)
			}
			reply = "\n"
		case "noisy":
			fmt.Fprint(os.Stderr, strings.Repeat("e", 256<<10))
		case "hang":
			signal.Ignore(syscall.SIGTERM)
			fmt.Println(os.Getpid())
			time.Sleep(time.Hour)
		}
		fmt.Print(reply)
	}
}

func toyCall(id, tool string, size int) string {
	return fmt.Sprintf(`{"id":%s,"method":"tools/call","params":{"name":%q,"arguments":{"size":%d}}}`+"\n", id, tool, size)
}

// toyResult is in canonical form, and about size bytes long.
func toyResult(size int) string { return `{"text":"` + strings.Repeat("検", size/3) + `"}` }

func toyReply(id string, size int) string {
	return `{"id":` + id + `, "result":` + toyResult(size) + "}\r\n"
}
