package main

import (
	"math/big"
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

// A job is what the owner encrypts and what the server does with it.
type job struct {
	params   bgv.ParametersLiteral
	prepare  func(table) [][]uint64
	compute  func(*bgv.Evaluator, []*rlwe.Ciphertext, []uint64) *rlwe.Ciphertext
	sumsRows bool
}

func wholeColumns(data table) [][]uint64 {
	return data.columns
}

func weightedSum(server *bgv.Evaluator, inputs []*rlwe.Ciphertext, weights []uint64) *rlwe.Ciphertext {
	sum := must(server.MulNew(inputs[0], weights[0]))
	for i := 1; i < len(inputs); i++ {
		check(server.MulThenAdd(inputs[i], weights[i], sum))
	}
	return sum
}

// splitColumn cuts the only column into as many ciphertexts as it fills.
func splitColumn(data table) [][]uint64 {
	return slices.Collect(slices.Chunk(data.columns[0], 1<<sumParams.LogN))
}

func plainSum(server *bgv.Evaluator, inputs []*rlwe.Ciphertext, _ []uint64) *rlwe.Ciphertext {
	sum := inputs[0]
	for _, input := range inputs[1:] {
		check(server.Add(sum, input, sum))
	}
	return sum
}

// sumParams stays under the 218 bits that Lattigo's own 128-bit examples allow this degree. The
// plaintext modulus is a prime that holds the sum of a day's heartbeats.
var sumParams = bgv.ParametersLiteral{
	LogN: 13, LogQ: []int{50, 40}, LogP: []int{55}, PlaintextModulus: 0x40020001,
}

// comparisonParams allows six levels of products, within the 438 bits of this degree. Each prime
// is 1 modulo the plaintext modulus, so that ciphertexts of all levels have one scale, and add
// without a correction that would multiply their noise.
func comparisonParams() bgv.ParametersLiteral {
	const logN, plain, levels = 14, 0x10001, 6
	const step = plain << (logN + 1)
	var primes []uint64
	for candidate := uint64(step<<16 + 1); len(primes) <= levels; candidate += step {
		if new(big.Int).SetUint64(candidate).ProbablyPrime(0) {
			primes = append(primes, candidate)
		}
	}
	return bgv.ParametersLiteral{LogN: logN, Q: primes, LogP: []int{55}, PlaintextModulus: plain}
}

// The bits of qt^2 for a qt below 1,024.
const comparedBits = 20

// longQTBits gives the bits of qt^2 and of 250 rr in turn, least significant first. As in the survey
// of Kocabas et al., the owner multiplies and the server only compares.
func longQTBits(data table) (bits [][]uint64) {
	qt, rr := data.columns[0], data.columns[1]
	for bit := range comparedBits {
		left, right := make([]uint64, len(qt)), make([]uint64, len(qt))
		for row := range qt {
			left[row] = qt[row] * qt[row] >> bit & 1
			right[row] = 250 * rr[row] >> bit & 1
		}
		bits = append(bits, left, right)
	}
	return bits
}

func product(server *bgv.Evaluator, a, b *rlwe.Ciphertext) *rlwe.Ciphertext {
	result := must(server.MulRelinNew(a, b))
	check(server.Rescale(result, result))
	return result
}

// compare halves the bits at each level. It leaves `equal` nil unless that is wanted.
func compare(server *bgv.Evaluator, bits []*rlwe.Ciphertext, wantEqual bool) (above, equal *rlwe.Ciphertext) {
	if len(bits) == 2 {
		// x > y is x(1 - y), and x == y is 1 - (x - y)^2 = 1 + (x - y) - 2 x(1 - y).
		notY := must(server.MulNew(bits[1], -1))
		check(server.Add(notY, 1, notY))
		above = product(server, bits[0], notY)
		if wantEqual {
			equal = must(server.AddNew(must(server.MulNew(above, -2)), must(server.AddNew(bits[0], notY))))
		}
		return above, equal
	}
	half := len(bits) / 4 * 2
	lowAbove, lowEqual := compare(server, bits[:half], wantEqual)
	highAbove, highEqual := compare(server, bits[half:], true)
	above = must(server.AddNew(highAbove, product(server, highEqual, lowAbove)))
	if wantEqual {
		equal = product(server, highEqual, lowEqual)
	}
	return above, equal
}

func greater(server *bgv.Evaluator, bits []*rlwe.Ciphertext, _ []uint64) *rlwe.Ciphertext {
	above, _ := compare(server, bits, false)
	return above
}
