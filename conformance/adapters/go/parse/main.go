// Parses a trace from standard input and prints nothing, for the benchmark of readers.
package main

import (
	"bufio"
	"context"
	"log"
	"os"

	"github.com/richiesams/fxt"
)

func main() {
	if _, err := fxt.ParseRecords(context.Background(), bufio.NewReader(os.Stdin)); err != nil {
		log.Fatal(err)
	}
}
