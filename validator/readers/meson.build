reader_sources = files('apitrace.c', 'buffer.c', 'fifo.c', 'fxt.c', 'readers.c')
