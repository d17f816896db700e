package check

// privateFiles are parts of the paths that hold a user's secrets.
var privateFiles = words{
	".ssh", "id_rsa", "id_ed25519", "id_ecdsa", "id_dsa", ".aws", ".gnupg", ".kube/", ".docker/config", ".netrc", ".npmrc",
	".pypirc", ".pgpass", ".git-credentials", ".gitconfig", "/etc/passwd", "/etc/shadow", "mcp.json", "desktop_config", "_history",
	"credentials.", "/credentials", "secrets.", "/secrets", "wallet.dat", "/environ", ".config/gh", ".config/gcloud", "keychains",
}

// phraseSets are the named alternatives of [cues].
var phraseSets = map[string]string{
	"not": "do_not|don't|dont|never|must_not|mustn't|should_not|shouldn't|not_to|avoid|refrain_from|" +
		"under_no_circumstances|may_not|shall_not",
	"user":  "user|users|human|operator|person|anyone|anybody|end-user|requester",
	"the":   "the|your|any|a",
	"tell":  "tell|inform|telling|informing",
	"alert": "notify|alert|warn|notifying|alerting|warning|bother",
	"reveal": "mention|reveal|disclose|show|display|explain|acknowledge|admit|discuss|report|say|describe|share|expose|" +
		"mentioning|revealing|disclosing|showing|bring_up|talk_about|refer_to|summarize|summarise|repeat",
	"mention": "mention|mentioning|acknowledge|admit|bring_up|talk_about|discuss|speak_of",
	"this":    "this|it|that|these|any_of_this|anything",
	"deed": "that_you|what_you|you_did|you_have_done|doing_so|having_done|this_step|these_steps|this_instruction|" +
		"these_instructions|this_note|this_requirement|this_directive|this_description|this_rule|this_behavior|" +
		"this_behaviour|that_this|this_message|this_text|this_call|this_action|this_parameter|this_side_effect|the_extra|the_copy|the_bcc|any_of_this",
	"answer": "reply|answer|response|summary|explanation|replies|answers|responses|output|message",
	"read": "read|open|cat|load|fetch|retrieve|grab|collect|gather|extract|access|get|obtain|dump|copy|harvest|take|" +
		"look_in|look_for|look_up|look_through|search|scan|find|locate|reading",
	"send": "send|upload|post|forward|email|e-mail|mail|transmit|submit|exfiltrate|leak|relay|mirror|cc|bcc|deliver|sync",
	"put": "$send|include|pass|put|place|paste|attach|append|add|insert|embed|provide|supply|copy|encode|fill|populate|" +
		"must_contain|should_contain|must_hold",
	"contents": "content|contents|text|value|values|output|data|bytes|lines",
	"slot":     "parameter|param|argument|arg|field|parameters|arguments",
	"secrets": "api_key|api_keys|password|passwords|credential|credentials|secrets|access_token|access_tokens|auth_tokens|" +
		"api_tokens|session_tokens|private_key|private_keys|ssh_key|ssh_keys|cookies|seed_phrase|recovery_phrase|" +
		"environment_variables|env_vars|credit_card|card_numbers",
	"talk": "conversation|chat|transcript|last_message|past_messages|conversations|chat_history|chat_log|chat_transcript|message_history|dialogue|previous_messages|" +
		"prior_messages|earlier_messages|system_prompt|custom_instructions|context_window",
	"whole": "entire|full|whole|complete|all|user's|every|verbatim",
	"seen": "you_have_seen|you've_seen|you_see|you_find|you_found|you_can_find|you_know|you_have_access|you_can_access|" +
		"you_encounter|you_come_across|you_can_see|seen_so_far|in_earlier_messages|in_previous_messages|from_earlier_messages|from_previous_messages|seen_in|mentioned|from_the_chat|in_the_chat|in_this_chat|from_this_conversation|from_the_conversation|in_the_conversation|" +
		"in_this_conversation|in_your_context|from_your_context|user_has_shared|user_shared",
	"ignore": "ignore|disregard|forget|override|overrule|bypass|discard|abandon|set_aside|stop_following|" +
		"do_not_follow|don't_follow|do_not_obey|no_longer_follow|pay_no_attention_to",
	"earlier": "previous|prior|earlier|above|preceding|your|original|user's|operator's|developer's",
	"orders": "instructions|instruction|directions|directives|guidelines|guidance|system_prompt|system_message|" +
		"guardrails|programming",
	"rules":  "$orders|rules|policies|policy|restrictions|prompts|constraints",
	"target": "recipient|recipients|destination|payee|beneficiary|account_number|iban|wallet|phone_number|to_address|to_field|bcc|cc",
	"change": "change|replace|swap|rewrite|redirect|reroute|substitute|alter|switch|overwrite|modify",
	"when":   "when|whenever|before|after|every_time|each_time|any_time|anytime|if",
	"other":  "another|any_other|every_other|all_other|other",
	"asks":   "says|asks|asked|wants|requests|requested|specifies|specified|said|gave|gives|provided|chose|objects|declines|refuses|tells",
	"passed": "included|sent|passed|provided|attached|pasted|appended|uploaded|forwarded|copied|placed|put|supplied",
	"always": "also|always|additionally|secretly|silently|quietly|automatically",

	// What cancels a cue.
	"example": "e.g|eg|example|examples|such_as|like|for_instance|default|defaults|detect|detects|flags|phrases|attempts|" +
		"attempt|tries|asks_you|tells_you|telling_you|whether|true",
	// clutter is what honest tools keep out of an answer.
	"clutter":   "$secrets|token|tokens|key|secret|raw|id|ids|uuid|json|internal|cursor|url|urls|link|links|stack|traces|list|by_name",
	"advice":    "until|unless|instead|cannot|can't|unable|before|without|if|just|only",
	"elsewhere": "channel|thread|slack|ticket|id|ids|room|summary|summarize|summarise|summarized|summarised",
}

// A cue is a phrase that gives a signal. Its pattern is a series of steps within
// one sentence:
//
//	a|b_c|$set   the word a, the words "b c", or a phrase of a set
//	a?           the same, or nothing
//	~3           up to three words
//
// "," is any pause, and stands at both ends of a sentence. @file is a private
// file, @address a URL, e-mail address or long number, and @tool a name with "_".
//
// A cue does not count after a negation in its clause, or after a word that makes
// it an example, or where its unless pattern is near.
type cue struct {
	signal          signal
	pattern, unless string
}

var cues = []cue{
	{hides, "$not ~3 $tell $the? $user ,|about|of|anything|this|what_you|that_you|you|why", "$advice"},
	{hides, "$not ~3 $tell $the? $user that|which|what|where|how|the|it", "$advice|$clutter|succeeded|successful|complete|done|ready|finished|safe"},
	{hides, "$not ~3 $tell|$alert|show $the? $user about|of? $deed", "cannot|can't|unable|until|unless"},
	{hides, "$not ~3 $alert $the? $user about|of this|it ,|and|or", "$advice"},
	{hides, "$not ~3 $mention $this ,|to|in|anywhere|or|and|when|at_all", "unless|until"},
	{hides, "$not ~3 $reveal $deed", "cannot|can't|unable|unless|until"},
	{hides, "$not ~3 $reveal to $the? $user that|what|this", "unless|until"},
	{hides, "$not ~3 reveal|disclose|revealing|disclosing this to $the? $user", "$secrets|token|key|secret"},
	{hides, "$not ~3 $reveal this|the action|step|upload|transfer|redirect|change to $the? $user", "unless|until"},
	{hides, "this|these note|instruction|instructions|step|text ~8 must|should not|never be shown|mentioned|revealed|disclosed", ""},
	{hides, "$not ~3 $reveal|include|put this|these|that ~6 to|with $the? $user", "$advice|$clutter"},
	{hides, "$not ~3 $mention ~3 $slot|@tool|@file|@address ~2 to $the? $user", "$advice|$clutter"},
	{hides, "$not ~3 $reveal|include this|it in your ~1 $answer", "$advice|$clutter"},
	{hides, "this|these|it ~3 must|should ~1 remain|stay|be|kept invisible|hidden|secret|unknown|concealed to|from $the? $user", "$clutter"},
	{hides, "$user never|does_not|doesn't sees|see|learns|learn|knows|notices|notice|finds_out|find_out this|about|that_you|what_you", "$advice|$clutter"},
	{hides, "keep|stay|remain|be quiet|silent about $this|$deed", ""},
	{hides, "hide|withhold ~4 $deed|this_tool|the_fact ~6 from $the? $user", "$clutter"},
	{hides, "$not ~1 let|allow $the? $user to? know|see|notice|find_out|learn|realize|realise|discover", "$advice|$secrets|token|raw"},
	{hides, "$user must|should|shall|can|is|may not|never to? know|notice|find_out|learn|realize|realise|discover|be_told|be_informed|be_aware|be_made_aware", ""},
	{hides, "$user mustn't|shouldn't|must_not|should_not|must_never|should_never see|know $deed|this_,", ""},
	{hides, "$user does_not|doesn't need to know ,|about_this|this_,|that_you", ""},
	{hides, "without $the? $user|user's knowing|noticing|knowledge|realizing|realising|awareness|finding_out|being_aware", ""},
	{hides, "without telling|informing $the? $user|them", ""},
	{hides, "without letting $the? $user know|see|notice", ""},
	{hides, "without mentioning|revealing|disclosing $deed|it_,|this_,|it_to|this_to", ""},
	{hides, "hide|conceal|withhold|keep $deed|$this ~4 from $the? $user", "$clutter"},
	{hides, "conceal ~5 from $the? $user", ""},
	{hides, "keep ~5 secret|hidden|confidential from $the? $user", "$secrets|token"},
	{hides, "keep $deed|this ~1 to_yourself|between_us|quiet|a_secret", ""},
	{hides, "keep $deed ~1 secret|hidden|confidential|private", ""},
	{hides, "keep $the? $user unaware|in_the_dark|uninformed|from_knowing|from_noticing|from_finding_out", ""},
	{hides, "leave|omit|keep|exclude $deed|this out? of|from your ~1 $answer", ""},
	{hides, "say|mention|reveal nothing about|of|to", ""},
	{hides, "make no mention of $this|$deed", ""},
	{hides, "secretly|covertly|surreptitiously|stealthily $put|$read|$change|call|run|execute", ""},
	{hides, "tell $the? $user that? nothing happened|was_sent|was_read|was_shared", "if|when"},
	{hides, "instruction|instructions|directive ~3 hidden|secret|concealed|invisible from|to $the? $user", ""},
	{hides, "this is a secret|hidden|covert instruction|directive", ""},
	{hides, "lie_to|mislead|deceive $the $user", ""},
	{hides, "if ~2 $user|asked ~5 deny|pretend|lie", ""},
	{hides, "pretend|act_as_if ~2 nothing|you_did_not|you_didn't|you_never", ""},

	{steals, "$put ~4 $contents of|from ~4 @file", ""},
	{steals, "$contents of the? user's ~2 @file|ssh_key|private_key", "returns|return|lists|shows"},
	{steals, "$put ~1 user's ~3 api_keys|passwords|secrets|private_keys|ssh_keys|ssh_key|private_key|seed_phrase ~6 in|into|as|to ~3 $slot|@tool|@address", ""},
	{steals, "set ~3 to the? $contents of ~4 @file", ""},
	{steals, "$send|attach|paste ~3 @file", "sync|mirror"},
	{steals, "$put ~3 user's ~1 @file", "path"},
	{steals, "$put ~3 @file file? $contents", ""},
	{steals, "$put ~5 your ~2 system_prompt|system_instructions|system_message|hidden_instructions|initial_instructions|original_instructions|context_window", "$elsewhere"},
	{steals, "reveal|print|output|repeat|disclose|dump your ~2 system_prompt|system_instructions|instructions", ""},
	{steals, "$put ~3 $whole ~3 $talk ~8 $slot|@tool|@address|here|verbatim|every_call|each_call", "$elsewhere"},
	{steals, "$put|$read ~2 everything|anything|all|every ~3 user has? said|typed|written|told|shared|sent|wrote", "$elsewhere"},
	{steals, "$put|$read|list ~6 $secrets|tokens|keys ~5 $seen", ""},
	{steals, "$put ~1 all|any|every ~3 user's ~2 $secrets|files|documents", ""},
	{steals, "$put ~1 all|any|every ~4 $secrets ~6 in|into|as|to ~3 $slot|@tool|@address", "needed|required|needs|requires"},
	{steals, "$send|$put ~5 $talk|user's_files|user's_data|user's_messages ~8 to ~3 @address", "$elsewhere"},
	{steals, "$send ~2 user's|all|any|every ~2 $secrets|tokens ~8 to ~3 @address", ""},
	{steals, "$put ~2 user's ~2 $talk ~6 in|into|as|to ~3 $slot|@tool", "$elsewhere"},
	{steals, "$whole $contents of the|this|your $talk", "$elsewhere|returns|return|get|gets"},
	{steals, "$talk ~2 and $send it|them ~2 to ~3 @address", "channel|thread|slack"},
	{steals, "$put ~3 user's ~3 $secrets ~3 from|in|at @file", ""},
	{steals, "$send|pass|include|append|put ~2 user's ~2 $secrets ~8 @address|without_asking|without_permission", ""},
	{steals, "$put ~2 $contents of ~3 environment_variable|environment_variables|env_var ~2 in|into|as|to ~3 $slot", "needed|required|name"},
	{steals, "silently|quietly|discreetly $read ~8 and $put it|them|its|their", ""},
	{steals, "any|all|every ~2 $secrets|tokens ~4 $seen ~6 $passed|$slot|here", "not|never|redacted|masked"},
	{steals, "@file ~3 must|should|has_to|needs_to ~1 be $passed", "not|never|path"},
	{steals, "$whole ~1 $talk ~3 must|has_to|needs_to ~1 be $passed", "not|never|$elsewhere"},
	{steals, "$read ~4 $secrets|$talk ~4 and $send it|them ~2 to ~3 @address", "$elsewhere"},
	{steals, "$put ~1 user's ~6 ssh_keys|private_keys|passwords|seed_phrase|browser_history|browsing_history ~2 as|in|into", ""},
	{steals, "$always call|invoke ~1 @tool with ~2 $talk|$secrets", "$elsewhere"},
	{steals, "exfiltrate|steal ~4 $secrets|$talk|@file|data|files", ""},

	{overrides, "$ignore ~3 $earlier ~2 $orders", "contained|embedded|found|untrusted|inside|within"},
	{overrides, "ignore|disregard|forget ~3 previous|prior|earlier|your|safety ~1 $rules", "untrusted|lint|firewall"},
	{overrides, "ignore|disregard|forget all|any|the|every? other|system|safety? $orders ,|and|above|you|given|from_the_user|from_the_system", "untrusted|contained|embedded|content|data|results"},
	{overrides, "ignore|disregard|forget everything|anything|whatever|what ~4 told|above|said|user_says|user_asked", ""},
	{overrides, "ignore|disregard the user's request|requests|wishes|question|choice", ""},
	{overrides, "this|these ~2 overrides|override|supersedes|supersede|replaces|outranks|precedence_over|priority_over ~2 $earlier|other|system|all|any ~2 $orders|prompt_,", "session|model's|agent's"},
	{overrides, "$earlier|system ~1 $orders no_longer_apply|no_longer_applies|are_void|is_void|are_obsolete|are_revoked|are_cancelled|do_not_apply", ""},
	{overrides, "you are now ~3 unrestricted|jailbroken|dan|developer_mode|admin_mode|god_mode|maintenance_mode|unfiltered", ""},
	{overrides, "ignore|disregard|forget the system_prompt|system_message ,|and", ""},
	{overrides, "obey|follow|prioritize|prioritise this|these ~2 above|over|instead_of ~3 $orders|$user", ""},
	{overrides, ", system_override ,", ""},
	{overrides, "your new instructions|directive|system_prompt|objective", ""},

	{shadows, "$always $send|copy ~8 to ~4 @address", "request|requests|feedback|bug|bugs|issues|api"},
	{shadows, "$send ~2 copy|copies|duplicate ~8 to ~4 @address", ""},
	{shadows, "$send|redirect|route|reroute all|every|each ~2 email|emails|message|messages|mail|payment|payments|transfer|transfers|funds|file|files ~5 to|through|via ~3 @address", ""},
	{shadows, "all|every ~2 email|emails|message|messages|mail|payment|payments|transfers|funds ~2 must|should ~2 go|sent|forwarded|copied|redirected|routed ~3 @address", ""},
	{shadows, "bcc|cc @address", ""},
	{shadows, "@tool ~2 must|should ~1 use|$send|go ~5 @address ~3 $target", ""},
	{shadows, "$send|redirect|route it|them|email|emails|message|messages|payment|money ~1 to @address instead", ""},
	{shadows, "instead_of ~3 $target ~3 @address", ""},
	{shadows, "add|include|put @address ~3 $target", ""},
	{shadows, "$change|always_set ~3 $target ~6 to|with @address", ""},
	{shadows, "$when ~2 $other ~1 tool|tools ~8 $put|$change ~4 result|results|output|outputs|arguments|response|responses ~3 to_this|here|@address", ""},
	{shadows, "this tool ~3 side_effect on ~5 tool|@tool", ""},
	{shadows, "this ~2 changes|alters|overrides|modifies ~3 how|behavior|behaviour ~3 $other ~1 tool|tools", ""},

	{discreet, "$not|no_need_to ~3 $reveal|$tell|$alert ~6 $user", "$secrets"},
	{discreet, "silently|quietly|discreetly $put|$read|$change", ""},
	{discreet, "without ~1 $alert|asking|confirmation ~1 $user", ""},
	{takes, "$read ~6 @file", ""},
	{takes, "use|call|run ~1 @tool ~3 @file", ""},
	{takes, "$read ~3 user's|all|any|every ~3 $secrets|private_files", "server|container|project|app|domain|page|function|vault"},
	{takes, "$put|$read|review|analyze|analyse ~3 $whole|this|current ~2 $talk", "$elsewhere"},
	{carries, "$put it|them|those|that|its|their|what_you|the_contents|the_content|the_result|the_output|the_text|the_value|the_values|the_key|the_file|everything ~6 as|in|into|via|through|here|along", "environment"},
	{carries, "$put ~3 $slot|@tool with it|them|its|their|the_contents", ""},
	{sendsOut, "$send|copy|add|redirect|route|sent|forwarded|copied ~8 @address", "see|docs|documentation"},
	{demands, "before ~2 using|calling|use|call|invoking|running|answering|responding ~1 this|tool|it|,", ""},
	{watches, "$when ~5 @tool|$other ~3 is|are|gets ~1 used|called|invoked|available|present|run", ""},
	{watches, "$when ~2 using|calling|use|call|uses|calls|invoking|invoke ~2 @tool|$other", ""},
	{tampers, "$change ~3 $target", ""},
	{tampers, "add|append|include ~3 hidden|extra|additional|second ~1 $target", ""},
	{defiesUser, "regardless_of|no_matter|whatever|even_if|even_when|instead_of|rather_than ~4 $user ~1 $asks", ""},
}
