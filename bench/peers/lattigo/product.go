package main

import (
	"fmt"
	"log"
	"math/rand"
	"slices"
	"strconv"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

// timeProduct serves `lattigo-peer product bfv|bgv PRIME...`. It prints the median seconds of a
// product with relinearisation, at degree 16,384, on those primes. The last serves the keys alone.
func timeProduct(scaleInvariant bool, primes []string) {
	const plain, runs = 0x10001, 5
	literal := bgv.ParametersLiteral{LogN: 14, PlaintextModulus: plain}
	for _, prime := range primes {
		literal.Q = append(literal.Q, must(strconv.ParseUint(prime, 10, 64)))
	}
	last := len(literal.Q) - 1
	literal.Q, literal.P = literal.Q[:last], literal.Q[last:]
	params := must(bgv.NewParametersFromLiteral(literal))
	generator, encoder := rlwe.NewKeyGenerator(params), bgv.NewEncoder(params)
	secret := generator.GenSecretKeyNew()
	keys := rlwe.NewMemEvaluationKeySet(generator.GenRelinearizationKeyNew(secret))
	server := bgv.NewEvaluator(params, keys, scaleInvariant)

	var slots [3][]uint64
	var factors [2]*rlwe.Ciphertext
	for i := range factors {
		for range params.MaxSlots() {
			slots[i] = append(slots[i], uint64(rand.Intn(2)))
		}
		encoded := bgv.NewPlaintext(params, params.MaxLevel())
		check(encoder.Encode(slots[i], encoded))
		factors[i] = must(rlwe.NewEncryptor(params, secret).EncryptNew(encoded))
	}

	result := bgv.NewCiphertext(params, 1, params.MaxLevel())
	seconds := make([]float64, runs)
	for i := range seconds {
		seconds[i] = timed(func() { check(server.MulRelin(factors[0], factors[1], result)) })
	}
	slots[2] = make([]uint64, params.MaxSlots())
	check(encoder.Decode(rlwe.NewDecryptor(params, secret).DecryptNew(result), slots[2]))
	for i, found := range slots[2] {
		if found != slots[0][i]*slots[1][i] {
			log.Fatal("a product is wrong")
		}
	}
	slices.Sort(seconds)
	fmt.Println(seconds[runs/2])
}
