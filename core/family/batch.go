package family

import (
	"errors"
	"strings"
)

// batchCommandLine returns the cmd.exe command line that runs a Windows batch
// file, such as npx.cmd, with args as plain text. cmd.exe has its own rules, so
// the usual quoting would let "&" or "%NAME%" in an argument run or expand.
func batchCommandLine(script string, args []string) (string, error) {
	var line strings.Builder
	line.WriteString(`cmd.exe /e:on /v:off /d /s /c "`)
	for i, word := range append([]string{script}, args...) {
		if strings.ContainsAny(word, "\r\n\x00") {
			return "", errors.New("a batch file cannot be given a line break; start the server's own program instead")
		}
		if i > 0 {
			line.WriteByte(' ')
		}
		line.WriteByte('"')
		slashes := 0
		for _, c := range word {
			switch c {
			case '"': // doubled, so that cmd.exe stays inside the quotes
				line.WriteString(strings.Repeat(`\`, slashes) + `"`)
			case '%': // an empty part of %cd% ends any variable's name
				line.WriteString(`%%cd:~,`)
			}
			if line.WriteRune(c); c == '\\' {
				slashes++
			} else {
				slashes = 0
			}
		}
		line.WriteString(strings.Repeat(`\`, slashes) + `"`)
	}
	return line.String() + `"`, nil
}
