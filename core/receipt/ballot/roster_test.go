package ballot

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func anyBallot(cell string) (string, []byte, error) {
	if cell == "gone.json" {
		return cell, nil, fs.ErrNotExist
	}
	return cell, []byte(`{"score":1}`), nil
}

func parse(text string) (*Roster, error) {
	return parseRoster(text, Ballot{Scenario: "drill"}, anyBallot)
}

func TestSheetsAsPeopleSaveThem(t *testing.T) {
	want := []string{"Lee, Ann|drill|a.json", "受講者|night|b.json"}
	for name, text := range map[string]string{
		"clean":        "trainee,ballot_path,scenario\n\"Lee, Ann\",a.json,\n受講者,b.json,night\n",
		"semicolons":   "trainee;ballot_path;scenario\r\nLee, Ann;a.json;\r\n受講者;b.json;night",
		"tabs":         "trainee\tscenario\tballot_path\rLee, Ann\t\ta.json\r受講者\tnight\tb.json\r",
		"sep line":     "sep=:\ntrainee:ballot_path:scenario\nLee, Ann:a.json\n受講者:b.json:night\n",
		"header":       "\" Trainee \", Ballot Path ,SCENARIO\n \"Lee, Ann\", a.json\u00a0\n受講者 , b.json , night\n",
		"title":        "Class of \"27, trainee list\n,,\ntrainee;ballot_path;scenario\nLee, Ann;a.json\n受講者;b.json;night\n",
		"blanks":       "\n,trainee,ballot_path,scenario,,\n,,,,\n0,\"Lee, Ann\",a.json,,,\n \n1,受講者,b.json,night,,,,\n,,\n",
		"two pasted":   "trainee;ballot_path;scenario\nLee, Ann;a.json\ntrainee;ballot_path;scenario\n受講者;b.json;night\n",
		"other column": "trainee;ballot_path;scenario;notes\nLee, Ann;a.json;;\"two\nlines\"\n受講者;b.json;night;said \"no\"\n",
	} {
		roster, err := parse(text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var got []string
		for _, e := range roster.Entries {
			got = append(got, e.Trainee+"|"+e.Scenario+"|"+e.Path)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestBadRostersNameTheLine(t *testing.T) {
	const header = "trainee,ballot_path,timestamp\n"
	for text, want := range map[string]string{
		"":                                     "it is empty",
		header + "\n":                          "no trainee is listed",
		"name,file\nAnn,a.json\n":              `line 1 is "name,file"`,
		"trainee,ballot_path,Trainee\n":        "line 1 has two columns",
		header + "Ann,a.json\nRen\xe9,a.json":  "line 3 is not UTF-8",
		"t\x00r\x00":                           "line 1 has a NUL",
		header + "\n,a.json\n":                 "line 3: trainee is empty",
		header + "Ann\n":                       `line 2: "Ann" has no ballot_path`,
		header + "Ann,a.json,,x\n":             `line 2: "x" is under no column`,
		header + "\"Ann,a.json\nBo,b.json\n":   "line 2: a quoted cell is not closed",
		header + "Zoë,a.json\nZOE\u0308,b.j\n": "is on line 2 too",
		header + "Ann,a.json,01/02/2027\n":     `line 2: the time "01/02/2027"`,
		header + "A,gone.json\nB,gone.json\n":  "line 3: there is no file",
		header + strings.Repeat(",x\n", 50):    "stopped after 20",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestDifferentNamesGetDifferentFiles(t *testing.T) {
	names := []string{"甲", "乙", "Trainee 3", "José", "Josè", "A. Lee", "a-lee", "Con", "../x", strings.Repeat("n", 300)}
	want := []string{"trainee", "trainee_3_3", "trainee_3", "jos", "jos_6", "a_lee", "a_lee_8", "con_9", "x", strings.Repeat("n", maxSlug)}
	roster, err := parse("trainee,ballot_path\n" + strings.Join(names, ",a.json\n") + ",a.json")
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range roster.Entries {
		if e.Slug != want[i] {
			t.Errorf("%s: got %s, want %s", e.Trainee, e.Slug, want[i])
		}
	}
}

func TestRosterFromWindows(t *testing.T) {
	folder := t.TempDir()
	saved := []byte{0xff, 0xfe}
	for _, r := range "trainee\tballot_path\r\nИван\tin\\e\u0301.json\r\n" {
		saved = append(saved, byte(r), byte(r>>8))
	}
	if err := os.Mkdir(filepath.Join(folder, "in"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"r.txt": saved, "in/\u00e9.json": []byte("\ufeff{\"score\": 1.0}\r\n")} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	roster, err := ReadRoster(filepath.Join(folder, "r.txt"), Ballot{Scenario: "drill"})
	if err != nil {
		t.Fatal(err)
	}
	if e := roster.Entries[0]; e.Trainee != "Иван" || !strings.Contains(string(e.Result), "1.0") {
		t.Errorf("got %s, %s", e.Trainee, e.Result)
	}
}

func TestTooManyRows(t *testing.T) {
	text := []byte("trainee,ballot_path\n")
	for i := range MaxRows + 1 {
		text = fmt.Appendf(text, "%d,a\n", i)
	}
	if _, err := parse(string(text)); err == nil || !strings.Contains(err.Error(), "split it here") {
		t.Errorf("got %v", err)
	}
}

func FuzzRoster(f *testing.F) {
	f.Add("sep=;\ntitle\nTrainee;Ballot Path\n\"a\"\"b\";x\n甲;y\nc \"d\";z\n")
	f.Add("trainee,ballot_path,timestamp\ra,b,2027-01-02 03:04:05+01:00\r")
	f.Fuzz(func(t *testing.T, text string) {
		roster, err := parse(text)
		if err != nil {
			return
		}
		seen := map[string]bool{"": true}
		for _, e := range roster.Entries {
			if seen[e.Slug] || strings.Trim(e.Slug, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" || e.Trainee == "" {
				t.Errorf("%q has the slug %q", e.Trainee, e.Slug)
			}
			seen[e.Slug] = true
		}
	})
}
