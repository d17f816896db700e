// Package distill cuts a tool's output down to a budget, and gives a receipt
// for every cut.
//
// A token counts as four code points, and the budget is a hard limit for every
// input. The result depends only on the input and the [Options].
//
// # The value
//
// Input that is JSON is taken as its value, and any other as a string. So is
// any JSON but a string under the hint [Text]. A string that holds JSON is cut
// in parsed form, unless it fits or the hint says otherwise.
//
// # Drops
//
// A [Drop] gives the digest and size of what was cut at one path. Cuts never
// overlap, and their number depends on the budget, not on the input.
//
//	kind               what is cut                          digest of
//	string_truncated   a string's last N code points        them, raw
//	list_truncated     an array's middle N items            them as an array
//	dict_truncated     an object's middle N members         them as an object
//	rows_dropped       the middle N rows                    them as an array, or as lines joined by LF
//	sentences_dropped  all but Receipt.SentencesKept        them joined by a blank, raw
//	text_dropped       the bytes in Ranges, N code points   them end to end, raw
//
// The middle N of L members start after the first (L-N+1)/2. If the drop of an
// array or object has Ranges, those are the indexes that were cut instead. A
// repeated key counts once, in its first place and with its last value.
//
// The path of text_dropped is "text" if the value is a string and is cut as
// one. Any other path leads to a string inside JSON, but for "$", where the text
// is the JSON itself: compact and canonical, with its keys in input order.
package distill
