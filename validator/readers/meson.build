reader_sources = files('apitrace.c', 'buffer.c', 'ctf.c', 'fifo.c', 'fxt.c', 'observer.c', 'readers.c')
