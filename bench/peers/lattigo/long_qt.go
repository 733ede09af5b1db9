package main

// Long QT with the server doing all that libhe's does: from the bits of qt and rr, it finds
// rr < limit(qt), where the limit is a table. Each product is made at the lowest level that will
// do, and a sum of products is relinearised once. A ciphertext's level is the depth left to it.

import (
	"math/big"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

const (
	qtBits, rrBits = 10, 11
	halfBits       = qtBits / 2
	halfValues     = 1 << halfBits
	tableLevel     = 6 // of the halves' functions: one level for the table, five to compare
	topLevel       = 9
)

type slice = *rlwe.Ciphertext

// tableParams has libhe's degree and plaintext modulus, and 433 bits of modulus to its 420. As in
// comparisonParams, each prime is 1 modulo the plaintext modulus. The first one is larger, since the
// sum over slots multiplies the noise.
func tableParams() bgv.ParametersLiteral {
	const logN, plain = 14, 0x10001
	const step = plain << (logN + 1)
	from := func(least uint64, count int) (primes []uint64) {
		for candidate := least/step*step + 1; len(primes) < count; candidate += step {
			if new(big.Int).SetUint64(candidate).ProbablyPrime(0) {
				primes = append(primes, candidate)
			}
		}
		return primes
	}
	primes := append(from(1<<43, 1), from(1<<37, topLevel)...)
	return bgv.ParametersLiteral{LogN: logN, Q: primes, LogP: []int{44}, PlaintextModulus: plain}
}

// columnBits gives the bits of qt and then of rr, least significant first.
func columnBits(data table) (bits [][]uint64) {
	for column, width := range []int{qtBits, rrBits} {
		for bit := range width {
			values := make([]uint64, len(data.columns[column]))
			for row, cell := range data.columns[column] {
				values[row] = cell >> bit & 1
			}
			bits = append(bits, values)
		}
	}
	return bits
}

// limit is the least rr for which qt is not long, or 2^rrBits if there is none.
func limit(qt int) int {
	return min((qt*qt+249)/250, 1<<rrBits)
}

type span struct{ low, high int } // of bits, without high

type circuit struct {
	*bgv.Evaluator
	rr          []slice
	lowAtLeast  []slice // by value: whether qt's low half is at least that
	highIs      []slice // by value: whether qt's high half is that
	equal, less map[span]slice
}

// at drops primes, and shares the rest with x.
func at(x slice, level int) slice {
	view := must(rlwe.NewCiphertextAtLevelFromPoly(level, x.Value))
	view.MetaData = x.MetaData.CopyNew()
	return view
}

func (c circuit) zero(degree, level int) slice {
	return bgv.NewCiphertext(*c.GetParameters(), degree, level)
}

// finish turns a sum of products into a factor, one level lower.
func (c circuit) finish(sum slice) slice {
	check(c.Relinearize(sum, sum))
	check(c.Rescale(sum, sum))
	return sum
}

func (c circuit) times(a, b slice, level int) slice {
	return product(c.Evaluator, at(a, level+1), at(b, level+1))
}

// monomials gives the product of each subset of the bits, and nil for the empty one.
func (c circuit) monomials(bits []slice, level int) (all []slice) {
	if len(bits) == 1 {
		return []slice{nil, bits[0]}
	}
	half := len(bits) / 2
	lows := c.monomials(bits[:half], level+1)
	all = append(all, lows...)
	for _, high := range c.monomials(bits[half:], level+1)[1:] {
		all = append(all, high)
		for _, low := range lows[1:] {
			all = append(all, c.times(low, high, level))
		}
	}
	return all
}

// oneHot gives, for each value, whether the bits spell it: sums of monomials, by Möbius inversion.
func (c circuit) oneHot(bits []slice) []slice {
	hot := []slice{must(c.AddNew(c.zero(1, tableLevel), 1))}
	for _, monomial := range c.monomials(bits, tableLevel)[1:] {
		hot = append(hot, at(monomial, tableLevel).CopyNew())
	}
	for bit := 1; bit < len(hot); bit *= 2 {
		for value := range hot {
			if value&bit == 0 {
				check(c.Sub(hot[value], hot[value|bit], hot[value]))
			}
		}
	}
	return hot
}

// lowFunction is 1 where the low half's bit of `pattern` is. It takes an addition for each change.
func (c circuit) lowFunction(pattern uint64, level int) slice {
	sum := c.zero(1, level)
	for value, step := range c.lowAtLeast {
		switch pattern << 1 >> value & 3 {
		case 0b10:
			check(c.Add(sum, step, sum))
		case 0b01:
			check(c.Sub(sum, step, sum))
		}
	}
	return sum
}

// addLimitBit adds a product for each distinct row of the table of one bit of the limit.
func (c circuit) addLimitBit(sum slice, bit int) {
	highs := map[uint64]slice{}
	for high, is := range c.highIs {
		var pattern uint64
		for low := range halfValues {
			pattern |= uint64(limit(high<<halfBits|low)>>bit&1) << low
		}
		if others := highs[pattern]; others != nil {
			is = must(c.AddNew(others, is))
		}
		if pattern != 0 {
			highs[pattern] = at(is, sum.Level())
		}
	}
	for pattern, is := range highs {
		check(c.MulThenAdd(is, c.lowFunction(pattern, sum.Level()), sum))
	}
}

// compareBit finds, with one product z = xy, that x < y is y - z, and x == y is 1 - x - y + 2z.
func (c circuit) compareBit(bit span, level int) {
	if known := c.less[bit]; known != nil && known.Level() >= level {
		return
	}
	x, y := c.rr[bit.low], c.zero(2, level+2)
	c.addLimitBit(y, bit.low)
	z := c.times(x, c.finish(y), level)
	c.less[bit] = must(c.SubNew(y, z))
	equal := must(c.SubNew(z, x))
	check(c.Sub(equal, c.less[bit], equal))
	check(c.Add(equal, 1, equal))
	c.equal[bit] = equal
}

func (bits span) halves() (low, high span) {
	middle := (bits.low + bits.high) / 2
	return span{bits.low, middle}, span{middle, bits.high}
}

func (c circuit) isEqual(bits span, level int) slice {
	if bits.high-bits.low == 1 {
		c.compareBit(bits, level)
	} else if known := c.equal[bits]; known == nil || known.Level() < level {
		low, high := bits.halves()
		c.equal[bits] = c.times(c.isEqual(low, level+1), c.isEqual(high, level+1), level)
	}
	return at(c.equal[bits], level)
}

func (c circuit) isLess(bits span, level int) slice {
	if bits.high-bits.low == 1 {
		c.compareBit(bits, level)
		return at(c.less[bits], level)
	}
	sum := c.zero(2, level+1)
	c.addLess(sum, bits)
	return c.finish(sum)
}

// addLess adds whether rr is below the limit in these bits, and leaves the sum unfinished.
func (c circuit) addLess(sum slice, bits span) {
	for level := sum.Level(); bits.high-bits.low > 1; {
		low, high := bits.halves()
		check(c.MulThenAdd(c.isEqual(high, level), c.isLess(low, level), sum))
		bits = high
	}
	check(c.Add(sum, c.isLess(bits, sum.Level()), sum))
}

func isLongQT(server *bgv.Evaluator, bits []slice, _ []uint64) slice {
	c := circuit{Evaluator: server, rr: bits[qtBits:], equal: map[span]slice{}, less: map[span]slice{}}
	c.lowAtLeast, c.highIs = c.oneHot(bits[:halfBits]), c.oneHot(bits[halfBits:qtBits])
	for value := halfValues - 2; value >= 0; value-- {
		check(c.Add(c.lowAtLeast[value], c.lowAtLeast[value+1], c.lowAtLeast[value]))
	}
	// Where the limit's top bit is set its others are 0, so the two terms exclude each other.
	sum := c.zero(2, 1)
	c.addLess(sum, span{0, rrBits})
	c.addLimitBit(sum, rrBits)
	return c.finish(sum)
}
