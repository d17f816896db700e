package flow

import "sync"

var pythonRules func() *rules

func init() {
	pythonRules = sync.OnceValue(func() *rules { return compileRules(pythonSinks(), pythonFunctions()) })
}

func pythonSinks() []row {
	shellCommand := rule{sink: takes(shellHarm, 0, "command cmd")}
	loads := rule{sink: takes(deserHarm, 0, "data file string")}
	return []row{
		{"os", "system popen", shellCommand},
		{"subprocess commands", "getoutput getstatusoutput", shellCommand},
		{"asyncio asyncio.subprocess", "create_subprocess_shell", shellCommand},
		{"pexpect", "spawn run", shellCommand},
		{"paramiko.SSHClient() paramiko.client.SSHClient()", "exec_command", shellCommand},
		{"asyncssh.connect() fabric.Connection()", "run sudo", shellCommand},
		{"code.InteractiveConsole() code.InteractiveInterpreter()", "push runsource runcode", rule{sink: takes(codeHarm, 0, "source")}},
		{"subprocess", "run call check_call check_output Popen", rule{sink: startsProcess}},
		{"asyncio asyncio.subprocess", "create_subprocess_exec", rule{sink: startsProcess}},
		{"anyio trio", "run_process open_process", rule{sink: startsProcessOrShell}},
		{"os", "execl execle execlp execlpe execv execve execvp execvpe posix_spawn posix_spawnp startfile", rule{sink: takes(programHarm, 0, "path file")}},
		{"os", "spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe", rule{sink: takes(programHarm, 1, "file")}},
		{"pty", "spawn", rule{sink: startsProcess}},

		{"", "eval exec", rule{sink: takes(codeHarm, 0, "source")}},
		{"runpy", "run_path run_module", rule{sink: takes(codeHarm, 0, "path_name mod_name")}},
		{"sympy sympy.parsing.sympy_parser", "sympify parse_expr", rule{sink: takes(codeHarm, 0, "s")}},
		{"pandas", "eval", rule{sink: takes(codeHarm, 0, "expr")}},
		{"jinja2 jinja2.Environment()", "Template from_string", rule{sink: takes(codeHarm, 0, "source")}},

		{"pickle cPickle _pickle marshal dill cloudpickle joblib", "load loads Unpickler", loads},
		{"jsonpickle", "decode loads", loads},
		{"shelve", "open", loads},
		{"pandas", "read_pickle", loads},
		{"yaml", "unsafe_load unsafe_load_all", loads},
		{"yaml", "load load_all", rule{sink: loadsYAML}},
		{"numpy", "load", rule{sink: onlyWith("allow_pickle", loads.sink)}},

		{"", "open", rule{sink: opensPath, result: fileContent}},
		{"io codecs aiofiles gzip bz2 lzma tarfile anyio PIL.Image", "open open_file", rule{sink: opensPath, result: fileContent}},
		{"os aiofiles.os", "open remove unlink rmdir removedirs listdir scandir walk mkdir makedirs chmod chown truncate", rule{sink: opensPath}},
		{"os aiofiles.os", "rename renames replace link symlink", rule{sink: opensTwoPaths}},
		{"shutil", "copy copy2 copyfile copytree move unpack_archive", rule{sink: opensTwoPaths}},
		{"shutil", "rmtree make_archive", rule{sink: opensPath}},
		{"glob", "glob iglob", rule{sink: opensPath}},
		{"zipfile", "ZipFile", rule{sink: opensPath}},
		{"pandas", "read_csv read_excel read_json read_parquet read_table", rule{sink: opensPath}},
		{"openpyxl docx pptx", "load_workbook Document Presentation", rule{sink: opensPath}},
		{"fitz pymupdf pdfplumber pypdf PyPDF2", "open PdfReader", rule{sink: opensPath}},
		{"matplotlib.pyplot cv2", "savefig imread imwrite", rule{sink: opensPath}},

		{"", "requests httpx aiohttp urllib3 cloudscraper niquests", rule{family: httpClient}},
		{"urllib.request urllib2", "urlopen urlretrieve", rule{sink: requestsURL}},
		{"urllib.request", "build_opener", rule{family: httpClient}},
		{"http.client", "HTTPConnection HTTPSConnection", rule{sink: takes(hostHarm, 0, "host")}},
		{"curl_cffi", "requests", rule{alias: "requests"}},
		{"requests httpx", "Request", rule{sink: takes(hostHarm, 1, "url")}},
		{"feedparser trafilatura", "parse fetch_url", rule{sink: requestsURL}},
		{"markitdown.MarkItDown()", "convert convert_uri convert_url", rule{sink: requestsURL}},

		{"", "sqlite3 aiosqlite psycopg psycopg2 psycopg_pool asyncpg pymysql aiomysql MySQLdb mysql mariadb pyodbc pymssql duckdb " +
			"cx_Oracle oracledb sqlalchemy sqlmodel databases snowflake clickhouse_connect clickhouse_driver trino", rule{family: database}},
		{"sqlalchemy sqlalchemy.sql sqlalchemy.sql.expression sqlmodel", "text literal_column", rule{sink: runsSQL}},
		{"psycopg.sql psycopg2.sql", "SQL", rule{sink: runsSQL, result: composedSQL}},
		{"pandas", "read_sql read_sql_query", rule{sink: runsSQL}},

		{"", "git", rule{family: gitLibrary}},
		{"git.Repo", "init", rule{sink: opensPath, family: gitLibrary}},
	}
}

func pythonFunctions() []row {
	return []row{
		{"", "bool abs round hash id range type callable hasattr print sum ord", rule{result: harmless}},
		{"ast", "literal_eval", rule{result: parsesData}},
		{"hashlib uuid tempfile time datetime random secrets logging math hmac",
			"md5 sha1 sha256 sha512 blake2b new uuid4 uuid5 mkdtemp mkstemp NamedTemporaryFile TemporaryDirectory getLogger", rule{result: harmless}},
		{"os.path", "exists isfile isdir islink getsize getmtime", rule{result: harmless}},
		{"", "int float", rule{result: parsesStrictly}},
		{"uuid decimal", "UUID Decimal", rule{result: parsesStrictly}},
		{"socket", "getaddrinfo gethostbyname gethostbyname_ex", rule{result: looksUpHost}},
		{"subprocess", "list2cmdline", rule{result: firstAsText}},
		{"urllib.parse", "urlunparse urlunsplit", rule{result: composesURL}},
		{"ipaddress", "ip_address ip_network IPv4Address IPv6Address", rule{result: parsesAddress}},
		{"", "len", rule{result: func(_ *analysis, c *call) value { return lengthOf(c.arg(0, "").known()) }}},
		{"", "isinstance", rule{result: isInstance}},

		{"", "str bytes bytearray compile", rule{result: firstAsText}},
		{"textwrap inspect", "dedent cleandoc", rule{result: firstAsText}},
		{"os", "fspath fsdecode", rule{result: firstAsText}},
		{"os.path", "expanduser expandvars normcase", rule{result: firstAsText}},
		{"io", "BytesIO StringIO", rule{result: firstAsText}},
		{"string", "Template", rule{result: firstAsText}},
		{"pydantic", "AnyUrl HttpUrl", rule{result: firstAsText}},
		{"urllib.request", "Request", rule{result: returnsArgument(0, "url")}},
		{"copy contextlib dataclasses", "copy deepcopy closing aclosing asdict", rule{result: returnsArgument(0, "")}},
		{"asyncio", "run wait_for create_task ensure_future shield", rule{result: returnsArgument(0, "")}},
		{"typing", "cast", rule{result: returnsArgument(1, "val")}},
		{"os", "getenv", rule{result: setting}},
		{"os.environ", "get", rule{result: setting}},
		{"shutil", "which", rule{result: returnsArgument(0, "cmd")}},
		{"json orjson ujson", "loads load", rule{result: parsesData}},
		{"yaml", "safe_load", rule{result: parsesData}},
		{"json", "dumps", rule{result: without(code | option | program)}},
		{"", "repr", rule{result: without(code | option | program)}},

		{"shlex pipes", "quote join", rule{result: quotesForShell}},
		{"shlex", "split", rule{result: splitsWords}},
		{"urllib.parse", "quote", rule{result: quotesURL}},
		{"urllib.parse", "quote_plus urlencode", rule{result: without(shell | code | sql | escape)}},
		{"urllib.parse", "unquote unquote_plus", rule{result: decodes}},
		{"base64 binascii", "b64encode urlsafe_b64encode hexlify", rule{result: without(anyRisk &^ deser)}},
		{"werkzeug.utils", "secure_filename", rule{result: without(anyRisk &^ program)}},

		{"os.path posixpath", "join", rule{result: pythonJoin}},
		{"pathlib anyio aiopath", "Path PurePath PosixPath PurePosixPath WindowsPath AsyncPath", rule{result: pythonPath}},
		{"os.path posixpath", "abspath realpath", rule{result: resolves}},
		{"os.path posixpath", "normpath", rule{result: normalises}},
		{"os.path posixpath", "basename", rule{result: baseName}},
		{"os.path posixpath", "dirname", rule{result: folderName}},
		{"os.path posixpath", "commonpath", rule{result: commonPath}},
		{"os.path posixpath", "relpath", rule{result: relativePath}},
		{"os.path posixpath", "isabs", rule{result: isAbsolute}},
		{"os os.path", "sep", rule{text: separator}},
		{"urllib.parse httpx yarl", "urlparse urlsplit URL", rule{result: parsesURL}},
		{"urllib.parse", "urljoin", rule{result: joinsURL}},

		{"re regex", "compile", rule{result: compilesPattern}},
		{"re regex", "match fullmatch search findall", rule{result: matchesPattern}},
		{"re regex", "sub", rule{result: replacesPattern}},

		{"", "list tuple set frozenset sorted reversed iter", rule{result: makesList, generic: true}},
		{"", "dict", rule{result: makesRecord}},
		{"collections types", "OrderedDict defaultdict SimpleNamespace MappingProxyType", rule{result: makesRecord}},
		{"", "next min max", rule{result: picksElement}},
		{"", "enumerate", rule{result: enumerates}},
		{"", "zip", rule{result: zips}},
		{"", "map filter", rule{result: mapsOrFilters}},
		{"", "any all", rule{result: anyOrAll}},
		{"asyncio", "gather", rule{result: listsArguments}},
		{"", "getattr", rule{result: getsAttribute}},
		{"", "setattr", rule{result: setsAttribute}},
		{"", "dir", rule{result: listsMembers}},
		{"inspect", "getmembers", rule{result: listsMembers}},
		{"", "vars", rule{result: returnsArgument(0, "")}},
		{"", "globals", rule{result: ownModule}},
		{"", "super", rule{result: func(a *analysis, _ *call) value { return a.super() }}},
		{"", "__import__", rule{result: imports}},
		{"importlib", "import_module", rule{result: imports}},
		{"sys os", "exit _exit", rule{result: exits}},

		{"functools", "partial", rule{result: bindsArguments}},
		{"functools", "wraps", rule{result: wraps}},
		{"asyncio anyio.to_thread anyio trio.to_thread starlette.concurrency fastapi.concurrency",
			"to_thread run_sync run_in_threadpool", rule{result: callsArgument(0)}},
		{"anyio trio", "run", rule{result: callsArgument(0)}},
		{"threading multiprocessing", "Thread Process Timer", rule{result: startsThread}},

		{"pydantic pydantic.fields", "Field constr StringConstraints", rule{result: (*analysis).constraints}},
		{"pydantic", "conint confloat", rule{result: func(a *analysis, _ *call) value { return a.newSchema(&schema{safe: anyRisk}) }}},
		{"pydantic pydantic.functional_validators", "AfterValidator BeforeValidator", rule{result: (*analysis).validatorType}},
		{"typing typing_extensions collections.abc", "Optional Union Annotated Literal List Set Sequence Tuple Iterable Required NotRequired", rule{generic: true}},
	}
}
