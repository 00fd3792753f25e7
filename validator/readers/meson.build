reader_sources = files('fxt.c', 'readers.c')
