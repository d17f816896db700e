//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define ZERO        Y8
#define NIBBLE      Y9
#define ESCAPE_HIGH Y10
#define ESCAPE_LOW  Y11
#define FIRST_HIGH  Y12
#define FIRST_LOW   Y13
#define SECOND_HIGH Y14
#define FAULTS      Y7

// CLASSIFY leaves one bit for each of the 32 bytes of in: special for a quote
// or control character, slash for a backslash, and other for a byte that is no
// short escape. Y2 keeps the high nibbles for CHECK_UTF8.
#define CLASSIFY(in, special, slash, other) \
	VPCMPEQB  vectorTable_quote(DX), in, Y3;       \
	VPMINUB   vectorTable_lastControl(DX), in, Y4; \
	VPCMPEQB  in, Y4, Y4;                          \
	VPOR      Y3, Y4, Y3;                          \
	VPMOVMSKB Y3, special;                         \
	VPCMPEQB  vectorTable_backslash(DX), in, Y3;   \
	VPMOVMSKB Y3, slash;                           \
	VPSRLW    $4, in, Y2;                          \
	VPAND     NIBBLE, Y2, Y2;                      \
	VPSHUFB   Y2, ESCAPE_HIGH, Y3;                 \
	VPSHUFB   in, ESCAPE_LOW, Y4;                  \
	VPAND     Y3, Y4, Y3;                          \
	VPCMPEQB  ZERO, Y3, Y3;                        \
	VPMOVMSKB Y3, other

// CHECK_UTF8 adds to FAULTS the rules that in breaks, given the 32 bytes
// before it. The last rule's bit is flipped where a continuation is due.
#define CHECK_UTF8(in, before) \
	VPERM2I128 $0x21, in, before, Y3;          \
	VPALIGNR   $15, Y3, in, Y4;                \
	VPSRLW     $4, Y4, Y5;                     \
	VPAND      NIBBLE, Y5, Y5;                 \
	VPAND      NIBBLE, Y4, Y4;                 \
	VPSHUFB    Y5, FIRST_HIGH, Y5;             \
	VPSHUFB    Y4, FIRST_LOW, Y4;              \
	VPSHUFB    Y2, SECOND_HIGH, Y2;            \
	VPAND      Y4, Y5, Y4;                     \
	VPAND      Y4, Y2, Y2;                     \
	VPALIGNR   $14, Y3, in, Y4;                \
	VPALIGNR   $13, Y3, in, Y5;                \
	VPSUBUSB   vectorTable_third(DX), Y4, Y4;  \
	VPSUBUSB   vectorTable_fourth(DX), Y5, Y5; \
	VPOR       Y4, Y5, Y4;                     \
	VPAND      vectorTable_highBit(DX), Y4, Y4; \
	VPXOR      Y4, Y2, Y2;                     \
	VPOR       Y2, FAULTS, FAULTS

#define JOIN(high, low) \
	SHLQ $32, high; \
	ORQ  high, low

// func markStopsAVX2(stops, text *byte, size int, v *vectorTable) (validUTF8 bool)
TEXT ·markStopsAVX2(SB), NOSPLIT, $0-33
	MOVQ stops+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ size+16(FP), CX
	MOVQ v+24(FP), DX

	VMOVDQU vectorTable_nibble(DX), NIBBLE
	VMOVDQU vectorTable_escapeHigh(DX), ESCAPE_HIGH
	VMOVDQU vectorTable_escapeLow(DX), ESCAPE_LOW
	VMOVDQU vectorTable_firstHigh(DX), FIRST_HIGH
	VMOVDQU vectorTable_firstLow(DX), FIRST_LOW
	VMOVDQU vectorTable_secondHigh(DX), SECOND_HIGH
	VPXOR   ZERO, ZERO, ZERO
	VPXOR   FAULTS, FAULTS, FAULTS
	VPXOR   Y1, Y1, Y1
	MOVQ    $0xaaaaaaaaaaaaaaaa, R13 // the odd bits
	XORQ    R12, R12                 // 1 if the block's first byte is escaped

block:
	VMOVDQU (SI), Y0
	CLASSIFY(Y0, AX, BX, R8)
	CHECK_UTF8(Y0, Y1)
	VMOVDQU 32(SI), Y1
	CLASSIFY(Y1, R9, R10, R11)
	CHECK_UTF8(Y1, Y0)
	JOIN(R9, AX)
	JOIN(R10, BX)
	JOIN(R11, R8)

	// In a run of backslashes every second one escapes the next byte. The
	// subtraction borrows through each run, so that after the flip R9 holds the
	// escaping backslashes, and the byte after each run of odd length.
	MOVQ R12, R10
	NOTQ R10
	ANDQ BX, R10
	LEAQ (R10)(R10*1), R9
	ORQ  R13, R9
	SUBQ R10, R9
	XORQ R13, R9

	// R10 = the escaped bytes.
	MOVQ BX, R10
	ORQ  R12, R10
	XORQ R9, R10
	MOVQ BX, R12
	ANDQ R9, R12
	SHRQ $63, R12

	// A stop is "other" where escaped, and "special" elsewhere.
	XORQ AX, R8
	ANDQ R10, R8
	XORQ R8, AX
	MOVQ AX, (DI)

	ADDQ $8, DI
	ADDQ $64, SI
	SUBQ $64, CX
	JNZ  block

	VPTEST FAULTS, FAULTS
	SETEQ  validUTF8+32(FP)
	VZEROUPPER
	RET
