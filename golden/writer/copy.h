/* For this project's own programs, which must be able to write any trace that has no error. */
#ifndef FXW_COPY_H
#define FXW_COPY_H

#include <fxtwriter/writer.h>

/* fxtwriter_write, for a record from another trace, whose references are all 0. It also takes the
 * two warnings that no flag allows: an end before its start, and a conventional argument of the
 * wrong type. Where the tables are full and the record cannot do without indexes, it redefines
 * some; those definitions stay even if the record is then refused. */
enum fxtwriter_status fxw_copy(struct fxtwriter *writer, const struct fxt_record *record);

#endif
