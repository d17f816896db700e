package flow

import "strings"

// A rule is what is known of something outside the project.
type rule struct {
	sink   sink
	result behaviour // nil if the result is not the client's
	family family
	alias  string // another name for the same thing
	text   string // it is this string
	// generic marks a Python type that takes others in brackets.
	generic bool
}

var noRule rule

// A behaviour gives a call's result.
type behaviour func(a *analysis, c *call) value

// A family is a kind of library whose objects all have the same dangerous methods.
type family uint8

const (
	ordinary family = iota
	database
	httpClient
	gitLibrary
	schemas
)

// passesTo reports whether what is reached from parent under name is of its
// family too. A connection's cursor is, but a query's rows are not.
func (f family) passesTo(parent *ref, name string) bool {
	isResult := strings.HasSuffix(name, "()")
	switch f {
	case database:
		return !isResult || !among(parent.last, sqlMethods+" "+otherSQLMethods+" fetchone fetchall fetchmany")
	case httpClient:
		if isResult {
			return among(parent.last, httpMakers)
		}
		return parent.steps == 0 || strings.HasSuffix(parent.name, "()") || among(parent.last, "sessions api")
	}
	return true
}

// A row gives one rule to several members of several owners.
type row struct {
	owners, members string // lists of words; owners is empty for global names
	rule
}

// rules are the rows of one language, by name.
type rules struct {
	byName    map[string]*rule
	libraries map[string]bool // the modules that they speak of
}

func compileRules(tables ...[]row) *rules {
	compiled := &rules{map[string]*rule{}, map[string]bool{}}
	for _, table := range tables {
		for i, r := range table {
			for _, member := range words(r.members) {
				if r.owners == "" {
					compiled.byName[member] = &table[i].rule
					compiled.libraries[member] = compiled.libraries[member] || r.family != ordinary
				}
				for _, owner := range words(r.owners) {
					compiled.byName[owner+"."+member] = &table[i].rule
					top, _, _ := strings.Cut(owner, ".")
					compiled.libraries[top] = true
				}
			}
		}
	}
	return compiled
}

// Methods of the families' objects, in every language.
const (
	sqlMethods      = "execute executemany executescript execute_query exec_driver_sql query prepare exec raw mogrify copy_expert batch execute_statement start_query_execution"
	otherSQLMethods = "run all get each sql fetch fetchrow fetchval fetch_all fetch_one fetch_val execute_fetchall command " +
		"any one none many oneOrNone manyOrNone unsafe literal " + rawSQLMethods
	rawSQLMethods = "$queryRawUnsafe $executeRawUnsafe whereRaw orderByRaw havingRaw joinRaw groupByRaw"

	httpMethods = "get post put patch delete del head options request stream fetch urlopen open ws_connect"
	httpMakers  = "Session session Client AsyncClient ClientSession PoolManager build_opener create extend agent create_scraper"

	simpleGitMethods = "raw diff diffSummary log show checkout checkoutLocalBranch checkoutBranch clone fetch pull push branch " +
		"merge rebase reset revert revparse tag add rm listRemote stash catFile"
	saveMethods = "save savefig to_csv to_excel to_json to_parquet to_pickle toFile saveAs"
	pathMethods = "open read_text read_bytes write_text write_bytes unlink rmdir mkdir touch rename iterdir glob rglob walk chmod symlink_to"
)

// Programs, by what their arguments can do.
const (
	shells       = "sh bash zsh dash ash ksh fish cmd powershell pwsh"
	interpreters = "python node deno bun perl ruby php osascript rscript lua"
	// optionProne programs have an option that runs a command or writes a file.
	optionProne = "git hg svn kubectl helm docker ssh scp rsync curl wget tar zip find rg fd sed awk npm npx pip psql mysql sqlite nmap yt-dlp"

	gitValueFlags = "-m -n -C -c -b -B -e -F -S -G -L -U -t -o --message --author --since --until --before --after --grep --format --pretty " +
		"--branch --depth --max-count --skip --date --git-dir --work-tree"
	// switches take no value, in most programs but git.
	switches = "-a -A -v -q -s -r -R -y -g -L -sS -sSL -fsSL -av -avz -az --all --all-namespaces --force --json --rm --no-headers " +
		"--verbose --quiet --silent --recursive --line-number --no-heading --ignore-case --hidden --files --dry-run"
)
