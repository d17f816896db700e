package vet

// blindSpots returns what this analysis can miss, and what it can report wrongly.
// Every grade states them.
func blindSpots() []string {
	return []string{
		"Only source is read. Nothing is seen of what the server does when it runs, of its settings, or of code that it loads or generates then.",
		"Dependencies are not read, nor are pruned folders such as tests, build and dist. A dangerous call inside a library is missed unless the rules name that library.",
		"Only Python, TypeScript and JavaScript are read: no shell script, template or native code.",
		"A handler that is registered in a way that is not recognised is not followed. Compare the list of handlers with the server's tools.",
		"A module that is loaded by a computed name is not followed, and the target of a call on an object of unknown type is guessed from its name.",
		"Each call of a tool is followed alone. What one tool stores for another, or what goes through a queue, a file, a database or a service, is not followed.",
		"Only a handler's arguments count as hostile. HTTP headers, fetched pages, file contents and other tools' results do not, so prompt injection through them is not seen.",
		"A check that a setting can turn off, or a check of a host's DNS addresses, makes a finding low, whatever the setting and whichever addresses it refuses.",
		"A validator counts even if its coroutine is never awaited or a context manager swallows its error. Two conditions are seen to agree only if they are spelled alike.",
		"A validator is judged by its form. One of a known form may still let too much through, and a sound one of another form leaves a false finding.",
		"A tool that is meant to run commands, read any file or fetch any URL is reported like one that does so by mistake. Sandboxes and firewalls are not seen.",
		"Redirects, DNS rebinding and links that change between a check and its use are not considered.",
		"Poisoned descriptions are found by their wording and by invisible characters. Other wording, other languages and text built at run time can pass.",
		"Secrets are found by their form and their name. One that is encoded or assembled is missed, and none is tried to see if it is live.",
		"Authentication and the record of calls are judged by signs in the source, not by whether they work. What a gateway or platform adds is not seen.",
		"Who may call which tool, limits of rate and size, and flaws of logic are not checked.",
	}
}
