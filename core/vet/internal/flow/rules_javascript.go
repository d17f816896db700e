package flow

import "sync"

var javaScriptRules func() *rules

func init() {
	javaScriptRules = sync.OnceValue(func() *rules { return compileRules(javaScriptSinks(), javaScriptFunctions()) })
}

func javaScriptSinks() []row {
	shellCommand := rule{sink: takes(shellHarm, 0, "")}
	withSync := func(names string) (all string) {
		for _, name := range words(names) {
			all += " " + name + " " + name + "Sync"
		}
		return all
	}
	return []row{
		{"", "child-process-promise promisify-child-process", rule{alias: "child_process"}},
		{"child_process", "exec execSync", shellCommand},
		{"shelljs", "exec", shellCommand},
		{"ssh2.Client()", "exec", shellCommand},
		{"child_process", "spawn spawnSync execFile execFileSync", rule{sink: startsProcess}},
		{"", "execa cross-spawn", rule{sink: startsProcess}},
		{"execa cross-spawn node-pty Bun", "execa execaSync sync spawn spawnSync", rule{sink: startsProcess}},
		{"execa", "execaCommand execaCommandSync command commandSync", rule{sink: startsCommand}},
		{"@kubernetes/client-node.Exec()", "exec", rule{sink: execsInPod}},
		{"child_process", "fork", rule{sink: takes(programHarm, 0, "")}},

		{"", "eval", rule{sink: takes(codeHarm, 0, "")}},
		{"", "Function AsyncFunction", rule{sink: makesFunction}},
		{"vm", "runInContext runInNewContext runInThisContext compileFunction Script", rule{sink: takes(codeHarm, 0, "")}},
		{"vm2.VM() vm2.NodeVM()", "run", rule{sink: takes(codeHarm, 0, "")}},

		{"node-serialize serialize-to-js funcster cryo", "unserialize deserialize deepDeserialize parse", rule{sink: takes(deserHarm, 0, "")}},
		{"js-yaml", "load loadAll", rule{sink: loadsYAML, result: parsesData}},

		{"", "fs/promises fs-extra fs-extra/esm graceful-fs", rule{alias: "fs"}},
		{"fs", withSync("readFile open") + " createReadStream", rule{sink: opensPath, result: fileContent}},
		{"fs", withSync("writeFile appendFile readdir opendir unlink rm rmdir mkdir truncate chmod chown remove emptyDir ensureDir ensureFile mkdirp "+
			"outputFile outputJson outputJSON readJson readJSON writeJson writeJSON") + " createWriteStream", rule{sink: opensPath}},
		{"fs", withSync("copyFile cp copy move rename link symlink"), rule{sink: opensTwoPaths}},
		{"fs", withSync("stat lstat exists access pathExists mkdtemp"), rule{result: harmless}},
		{"Bun Deno", "file write readTextFile writeTextFile readFile writeFile remove readDir", rule{sink: opensPath}},
		{"rimraf", "rimraf rimrafSync sync", rule{sink: opensPath}},
		{"", "rimraf", rule{sink: opensPath}},

		{"", "fetch node-fetch cross-fetch isomorphic-fetch", rule{sink: requestsURL}},
		{"node-fetch cross-fetch", "fetch", rule{sink: requestsURL}},
		{"http https", "get request", rule{sink: requestsURL}},
		{"", "axios got ky undici superagent needle request ofetch", rule{family: httpClient}},
		{"got ofetch", "got ofetch", rule{sink: requestsURL, family: httpClient}},

		{"", "pg pg-promise postgres mysql mysql2 mysql2/promise mariadb sqlite sqlite3 better-sqlite3 bun:sqlite mssql oracledb knex sequelize " +
			"typeorm duckdb @libsql/client @prisma/client @clickhouse/client @neondatabase/serverless drizzle-orm", rule{family: database}},
		{"", "simple-git", rule{family: gitLibrary}},
	}
}

func javaScriptFunctions() []row {
	return []row{
		{"", "Number parseInt parseFloat Boolean BigInt Date isNaN Error TypeError", rule{result: harmless}},
		{"Number", "parseInt parseFloat", rule{result: harmless}},
		{"Math", "min max floor ceil round trunc abs", rule{result: harmless}},
		{"console", "log error warn info debug", rule{result: harmless}},
		{"Number", "isInteger isSafeInteger isFinite", rule{result: provesHarmless}},
		{"net", "isIP isIPv4 isIPv6", rule{result: provesAddress}},
		{"", "dns/promises", rule{alias: "dns"}},
		{"dns", "lookup resolve resolve4 resolve6", rule{result: looksUpHost}},
		{"Array", "isArray", rule{result: harmless}},

		{"", "String", rule{result: firstAsText}},
		{"Buffer buffer.Buffer", "from", rule{result: firstAsText}},
		{"", "structuredClone Request", rule{result: returnsArgument(0, "")}},
		{"util", "promisify", rule{result: returnsArgument(0, "")}},
		{"Object Promise", "freeze seal resolve all allSettled", rule{result: returnsArgument(0, "")}},
		{"Promise", "race any", rule{result: picksElement}},
		{"util", "format", rule{result: formats}},
		{"JSON", "parse", rule{result: parsesData}},
		{"JSON", "stringify", rule{result: without(code | option | program)}},

		{"shell-quote shescape shlex", "quote quoteAll escape join", rule{result: without(shell | code)}},
		{"", "shell-escape", rule{result: without(shell | code)}},
		{"shell-quote shlex string-argv", "parse split parseArgsStringToArgv", rule{result: splitsWords}},
		{"", "encodeURIComponent", rule{result: without(shell | escape)}},
		{"", "URLSearchParams", rule{result: harmless}},
		{"", "decodeURIComponent decodeURI", rule{result: decodes}},

		{"", "path/posix path/win32 pathe upath", rule{alias: "path"}},
		{"path", "posix win32", rule{alias: "path"}},
		{"path", "join", rule{result: nodeJoin}},
		{"path", "resolve", rule{result: resolves}},
		{"fs", "realpath realpathSync", rule{result: func(a *analysis, c *call) value { return resolves(a, c.with(c.arg(0, "").known())) }}},
		{"path", "normalize", rule{result: normalises}},
		{"path", "basename extname", rule{result: baseName}},
		{"path", "dirname", rule{result: folderName}},
		{"path", "relative", rule{result: relativePath}},
		{"path", "isAbsolute", rule{result: isAbsolute}},
		{"path", "sep", rule{text: separator}},
		{"", "URL", rule{result: parsesURL}},
		{"url", "URL parse", rule{result: parsesURL}},

		{"", "RegExp", rule{result: compilesPattern}},
		{"", "Set Array", rule{result: makesList}},
		{"Array", "from", rule{result: makesList}},
		{"", "Map WeakMap", rule{result: makesRecord}},
		{"Object", "fromEntries create", rule{result: makesRecord}},
		{"Object", "assign", rule{result: assignsMembers}},
		{"Object", "keys getOwnPropertyNames", rule{result: viewOf("keys")}},
		{"Object", "values", rule{result: viewOf("values")}},
		{"Object", "entries", rule{result: viewOf("entries")}},
		{"Object", "hasOwn", rule{result: hasOwn}},
		{"Object", "defineProperty", rule{result: definesProperty}},
		{"Object", "getPrototypeOf", rule{result: returnsArgument(0, "")}},
		{"Reflect", "get", rule{result: getsAttribute}},
		{"", "Promise", rule{result: makesPromise}},
		{"", "assert assert/strict tiny-invariant invariant", rule{result: asserts}},
		{"assert assert/strict", "ok", rule{result: asserts}},
		{"process", "exit", rule{result: exits}},

		{"", "zod zod/v3 zod/v4 zod/mini valibot joi yup @sinclair/typebox", rule{family: schemas}},
	}
}
