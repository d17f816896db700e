package python

// A token is a type of word, literal or sign.
type token uint8

const (
	tEOF token = iota
	tNewline
	tBad // the lexer's problem says why
	tName
	tNumber
	tString
	tTemplate // just the prefix and opening quote of an f-string or t-string

	tLParen
	tLBracket
	tLBrace
	tRParen
	tRBracket
	tRBrace
	tComma
	tColon
	tSemicolon
	tDot
	tEllipsis
	tArrow
	tAssign
	tAugmented
	tWalrus
	tBang
	tTilde
	tCompare
	tPipe
	tCaret
	tAmpersand
	tShift
	tPlus
	tMinus
	tStar
	tSlash
	tFloor
	tPercent
	tAt
	tPower

	tFalse
	tNone
	tTrue
	tAnd
	tAs
	tAsync
	tAwait
	tElse
	tFor
	tFrom
	tIf
	tIn
	tIs
	tLambda
	tNot
	tOr
	tYield

	// These never stand within an expression.
	tAssert
	tBreak
	tClass
	tContinue
	tDef
	tDel
	tElif
	tExcept
	tFinally
	tGlobal
	tImport
	tNonlocal
	tPass
	tRaise
	tReturn
	tTry
	tWhile
	tWith

	tokens
)

var keywordText = [tokens]string{
	tFalse: "False", tNone: "None", tTrue: "True", tAnd: "and", tAs: "as", tAsync: "async", tAwait: "await",
	tElse: "else", tFor: "for", tFrom: "from", tIf: "if", tIn: "in", tIs: "is", tLambda: "lambda", tNot: "not",
	tOr: "or", tYield: "yield", tAssert: "assert", tBreak: "break", tClass: "class", tContinue: "continue",
	tDef: "def", tDel: "del", tElif: "elif", tExcept: "except", tFinally: "finally", tGlobal: "global",
	tImport: "import", tNonlocal: "nonlocal", tPass: "pass", tRaise: "raise", tReturn: "return", tTry: "try",
	tWhile: "while", tWith: "with",
}

// keywordHash differs for each keyword, as a test checks.
func keywordHash(word string) byte {
	return word[0]*2 + word[len(word)-1]*2 + byte(len(word))*15
}

var keywords = func() (table [256]token) {
	for t := tFalse; t < tokens; t++ {
		table[keywordHash(keywordText[t])] = t
	}
	return table
}()

// wordToken returns the keyword that word is, or tName.
func wordToken(word string) token {
	if t := keywords[keywordHash(word)]; keywordText[t] == word {
		return t
	}
	return tName
}

// signs has the tokens of one byte.
var signs = [256]token{
	'(': tLParen, '[': tLBracket, '{': tLBrace, ')': tRParen, ']': tRBracket, '}': tRBrace, ',': tComma, ':': tColon,
	';': tSemicolon, '.': tDot, '=': tAssign, '!': tBang, '~': tTilde, '<': tCompare, '>': tCompare, '|': tPipe,
	'^': tCaret, '&': tAmpersand, '+': tPlus, '-': tMinus, '*': tStar, '/': tSlash, '%': tPercent, '@': tAt,
}

// startsExpression has the tokens that an expression or a starred one may start with.
var startsExpression = [tokens]bool{
	tName: true, tNumber: true, tString: true, tTemplate: true, tLParen: true, tLBracket: true, tLBrace: true,
	tEllipsis: true, tTilde: true, tPlus: true, tMinus: true, tStar: true, tFalse: true, tNone: true, tTrue: true,
	tAwait: true, tLambda: true, tNot: true,
}

// wordBytes has the ASCII bytes that a name may hold.
var wordBytes = func() (table [256]bool) {
	for c := range byte(128) {
		table[c] = c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
