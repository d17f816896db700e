package family

import "testing"

func TestBatchCommandLine(t *testing.T) {
	got, err := batchCommandLine(`C:\Program Files\npx.cmd`, []string{"a&b", `say \"hi"`, `dir\`, "%PATH%", ""})
	want := `cmd.exe /e:on /v:off /d /s /c ""C:\Program Files\npx.cmd" "a&b" "say \\""hi""" "dir\\" "%%cd:~,%PATH%%cd:~,%" """`
	if got != want || err != nil {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	if _, err := batchCommandLine("x.cmd", []string{"a\nb"}); err == nil {
		t.Error("a line break was accepted")
	}
}
