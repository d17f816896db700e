package report

import "github.com/arcaeon-go/arcaeon/core/vet/finding"

// A rule describes a check to a reader of SARIF.
type rule struct {
	title, help string
	cwe         int
	worst       finding.Severity
}

func ruleOf(check finding.Check) rule {
	switch check {
	case finding.UnsafeExec:
		return rule{"A tool's argument can run a command or code",
			"Pass a list of arguments to a fixed program, without a shell, and put \"--\" before values. Do not evaluate input.", 78, finding.High}
	case finding.UnsafeDeser:
		return rule{"Data is loaded in a format that can run code", "Read JSON, or YAML with a safe loader.", 502, finding.High}
	case finding.SSRF:
		return rule{"A tool's argument can choose the host of a request",
			"Start the URL with a fixed host and \"/\", or hold the parsed host against an allow-list.", 918, finding.High}
	case finding.PathTraversal:
		return rule{"A tool's argument can choose a path", "Resolve the path, and then require it to lie inside a fixed folder.", 22, finding.High}
	case finding.SQLInjection:
		return rule{"A tool's argument is built into SQL", "Bind values as parameters, and take names from an allow-list.", 89, finding.High}
	case finding.ToolPoisoning:
		return rule{"A description gives the model hidden orders", "Let a description say only what the tool does, in visible text.", 1427, finding.High}
	case finding.ZeroAuth:
		return rule{"The server listens on a network without authentication", "Require a token, or serve on standard input and output.", 306, finding.High}
	case finding.SecretInCode:
		return rule{"A secret is in the source", "Revoke it, and read its successor from the environment.", 798, finding.High}
	case finding.AuditRecord:
		return rule{"Tool calls leave no full record that can be checked",
			"Record the tool, time and input of each call in a chain that can be verified.", 778, finding.Medium}
	case finding.UnreceiptedAllow:
		return rule{"A gate records what it blocks but not what it allows", "Give every decision a receipt.", 778, finding.Medium}
	case finding.ExceptReturnsSuccess:
		return rule{"A failure is returned as a success", "Raise the error, or return a result that says it failed.", 390, finding.Medium}
	case finding.Parse:
	}
	return rule{}
}
