package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// startsProcess is a call that takes a program and its arguments, in one list
// or one after the other.
func startsProcess(a *analysis, name string, c *call) {
	command := c.arg(0, "args cmd command program")
	argv := a.argumentsIn(command)
	switch {
	case !a.python():
		argv = append(argv, a.argumentList(c.arg(1, ""))...)
	case !strings.HasPrefix(name, "subprocess."):
		for _, arg := range c.withRest(c.args[min(1, len(c.args)):]) {
			argv = append(argv, a.spreadOut(arg)...)
		}
	}
	a.report(programHarm, name, c, c.arg(-1, "executable"))
	switch {
	case !a.setting(c, "shell").enabled() || len(argv) == 0:
		a.reportArgv(name, c, argv)
	case a.python() && command.has(listRef): // the rest are the shell's own arguments
		a.report(shellHarm, name, c, join(argv[0], command.bare()))
	default:
		a.report(shellHarm, name, c, joinText(argv, literal(" ")))
	}
}

// argumentsIn returns the words of a command that is a list, or else just it.
func (a *analysis) argumentsIn(command value) []value {
	switch {
	case command.has(listRef):
		return a.elementsOf(command, false)
	case len(command.atoms) > 0 && command.atoms[0].origin.cut: // it may be a text's words
		return []value{command.part("0").given(a.facts), command}
	}
	return []value{command.known()}
}

// argumentList returns the items of v, unless it is an object of options.
func (a *analysis) argumentList(v value) []value {
	v.refs = slices.DeleteFunc(slices.Clone(v.refs), func(r *ref) bool { return r.kind != listRef })
	return a.elementsOf(v, false)
}

func (a *analysis) reportArgv(name string, c *call, argv []value) {
	for len(argv) > 1 && among(argv[0].text, "sudo env nohup nice xcrun") {
		argv = argv[1:]
	}
	if len(argv) == 0 || a.run == nil {
		return
	}
	for i := range argv {
		argv[i] = argv[i].given(a.facts)
	}
	a.report(programHarm, name, c, argv[0])
	started := programName(argv[0], c)
	for i := 1; i < len(argv); i++ {
		switch before := argv[i-1].text; {
		case i > 1 && among(strings.ToLower(before), "-c -lc -ic -ec /c /k -command") && (started == "" || among(started, shells) || slices.ContainsFunc(argv[:i], isShell)),
			among(started, "powershell pwsh") && !among(strings.ToLower(before), "-file -f") && argv[i].hasLiteral():
			a.report(shellHarm, name, c, argv[i])
		case i > 1 && among(before, "-c -e -p -r --eval eval") && among(started, interpreters):
			a.report(codeHarm, name, c, argv[i])
		case i > 1 && among(before, "--output --out --output-file --outfile"):
			a.reportPath(name, c, argv[i])
		}
	}
	if input := a.setting(c, "input"); len(argv) == 1 && among(started, shells+" "+interpreters) {
		a.report(codeHarm, started, c, input)
	}
	a.report(shellHarm, started, c, joinText(remoteCommand(started, argv), literal(" ")))
	if among(started, optionProne) {
		a.reportOptions(started, c, argv[1:])
	}
}

func isShell(word value) bool {
	return among(strings.TrimSuffix(strings.ToLower(word.text[strings.LastIndexAny(word.text, `/\`)+1:]), ".exe"), shells)
}

// remoteCommand returns the words that ssh or adb joins for a shell elsewhere.
func remoteCommand(started string, argv []value) []value {
	for i := 1; i < len(argv); i++ {
		isHost := !strings.HasPrefix(argv[i].text, "-") && !takesValue(started, argv[i-1])
		if started == "adb" && argv[i].is("shell") || started == "ssh" && isHost {
			return argv[i+1:]
		}
	}
	return nil
}

// execsInPod is the Kubernetes client's Exec.exec.
func execsInPod(a *analysis, name string, c *call) {
	a.reportArgv(name, c, a.argumentsIn(c.arg(3, "")))
}

// programName returns a program's name without its folder or version.
func programName(v value, c *call) string {
	text := v.text
	if r := v.only(externalRef); r != nil && among(r.name, "sys.executable process.execPath") {
		return "python"
	} else if !v.hasLiteral() && c.node.Is(tree.Call) && mentions(c.node.Kid(1).LastName()+c.node.Kid(1).Kid(0).LastName(), "git") {
		return "git"
	}
	text = strings.ToLower(text[strings.LastIndexAny(text, `/\`)+1:])
	return strings.TrimRight(strings.TrimSuffix(strings.Trim(text, gaps), ".exe"), "0123456789.")
}

// reportOptions reports an argument that a program could take for an option.
func (a *analysis) reportOptions(name string, c *call, args []value) {
	for i, arg := range args {
		if arg.is("--") || arg.is("--end-of-options") {
			return
		}
		if i == 0 || !takesValue(name, args[i-1]) {
			a.report(optionHarm, name, c, arg.given(a.facts))
		}
	}
}

func takesValue(program string, flag value) bool {
	if flag.form != exact || !strings.HasPrefix(flag.text, "-") || strings.Contains(flag.text, "=") {
		return false
	}
	if mentions(program, "git") {
		return among(flag.text, gitValueFlags)
	}
	return !among(flag.text, switches)
}

// runsGit is a method of a library that passes its arguments on to git.
func (a *analysis) runsGit(name string, c *call) {
	var args []value
	for _, arg := range c.withRest(c.args) {
		if !arg.has(recordRef) {
			args = append(args, a.spreadOut(arg)...)
		}
	}
	if c.name == "execute" {
		a.reportArgv(name, c, args)
	} else if a.python() || among(c.name, simpleGitMethods) {
		a.reportOptions(name, c, args)
	}
}

// startsProcessOrShell is anyio's, which gives a string to a shell.
func startsProcessOrShell(a *analysis, name string, c *call) {
	if command := c.arg(0, "command"); command.has(listRef) {
		a.reportArgv(name, c, a.argumentsIn(command))
	} else {
		a.report(shellHarm, name, c, command)
	}
}

// startsCommand is execa's, which cuts a string into words unless it is given a shell.
func startsCommand(a *analysis, name string, c *call) {
	if command := c.arg(0, "").known(); a.setting(c, "shell").enabled() {
		a.report(shellHarm, name, c, command)
	} else {
		a.reportArgv(name, c, a.argumentsIn(a.split(command)))
	}
}
