#ifndef FXP_SERVICE_H
#define FXP_SERVICE_H

/* Registers with the manager that the environment names, if there is one. */
void fxp_connect(void);

#endif
