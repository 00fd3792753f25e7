module fxtlint/conformance/adapters/go

go 1.19

require github.com/richiesams/fxt v0.7.0
