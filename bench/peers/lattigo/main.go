// Command lattigo-peer times one job on Lattigo's BGV, for `he-bench schemes`.
//
// Usage: lattigo-peer mean|long-qt|genome FILE
//
// For `he-bench packed` it also times a product, as product.go says.
//
// FILE holds whole numbers: the rows, the columns, a weight for each column, then the cells row by
// row. Each row takes one slot. The output is the seconds of key generation, encryption,
// computation and decryption, the bytes that the owner sends, and the decrypted result. Where
// each row has a result, that is the sum of each times its row's number, from 1.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

type table struct {
	weights []uint64
	columns [][]uint64
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func readTable(path string) table {
	file := must(os.Open(path))
	defer file.Close()
	reader := bufio.NewReader(file)
	next := func() (number uint64) {
		must(fmt.Fscan(reader, &number))
		return number
	}
	rows, width := next(), next()
	data := table{columns: make([][]uint64, width)}
	for range width {
		data.weights = append(data.weights, next())
	}
	for range rows {
		for i := range data.columns {
			data.columns[i] = append(data.columns[i], next())
		}
	}
	return data
}

func timed(step func()) float64 {
	start := time.Now()
	step()
	return time.Since(start).Seconds()
}

func run(work job, data table) {
	params := must(bgv.NewParametersFromLiteral(work.params))
	encoder := bgv.NewEncoder(params)
	var secret *rlwe.SecretKey
	var server *bgv.Evaluator
	keygen := timed(func() {
		generator := rlwe.NewKeyGenerator(params)
		secret = generator.GenSecretKeyNew()
		var rotations []*rlwe.GaloisKey
		if work.sumsRows {
			steps := params.GaloisElementsForInnerSum(1, params.MaxSlots())
			rotations = generator.GenGaloisKeysNew(steps, secret)
		}
		keys := rlwe.NewMemEvaluationKeySet(generator.GenRelinearizationKeyNew(secret), rotations...)
		server = bgv.NewEvaluator(params, keys)
	})

	var inputs []*rlwe.Ciphertext
	bytes := 0
	encrypt := timed(func() {
		encryptor := rlwe.NewEncryptor(params, secret)
		for _, column := range work.prepare(data) {
			plain := bgv.NewPlaintext(params, params.MaxLevel())
			check(encoder.Encode(column, plain))
			input := must(encryptor.EncryptNew(plain))
			inputs = append(inputs, input)
			bytes += input.BinarySize()
		}
	})

	var output *rlwe.Ciphertext
	compute := timed(func() {
		output = work.compute(server, inputs, data.weights)
		if work.sumsRows {
			check(server.InnerSum(output, 1, params.MaxSlots(), output))
		}
	})

	results := make([]uint64, len(data.columns[0]))
	if work.sumsRows {
		results = results[:1]
	}
	decrypt := timed(func() {
		check(encoder.Decode(rlwe.NewDecryptor(params, secret).DecryptNew(output), results))
	})
	var total uint64
	for row, result := range results {
		total += uint64(row+1) * result
	}
	fmt.Println(keygen, encrypt, compute, decrypt, bytes, total)
}

func main() {
	log.SetFlags(0)
	runtime.GOMAXPROCS(1)
	if len(os.Args) > 2 && os.Args[1] == "product" {
		timeProduct(os.Args[2] == "bfv", os.Args[3:])
		return
	}
	jobs := map[string]job{
		"mean":    {sumParams, splitColumn, plainSum, true},
		"long-qt": {comparisonParams(), longQTBits, greater, true},
		"genome":  {sumParams, wholeColumns, weightedSum, false},
	}
	if len(os.Args) != 3 || jobs[os.Args[1]].compute == nil {
		log.Fatal("usage: lattigo-peer mean|long-qt|genome FILE")
	}
	run(jobs[os.Args[1]], readTable(os.Args[2]))
}
