reader_sources = files('buffer.c', 'fifo.c', 'fxt.c', 'readers.c')
