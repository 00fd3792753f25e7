/* The number of items in an array. */
#ifndef FXL_CORE_ARRAY_H
#define FXL_CORE_ARRAY_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
