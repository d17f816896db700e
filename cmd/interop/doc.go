// Package interop tests the built program against outside ones: CPython, jq,
// strace, the shells, litewitness and OpenSSL. The tests are behind the build tag
// "interop", and "make interop" runs them. A program that is missing fails its tests.
package interop
