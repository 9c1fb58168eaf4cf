#include "transport.h"

lodge_status shower_on_host(Tally *tally, lodge_backend *host) { return run_shower(tally, host); }
