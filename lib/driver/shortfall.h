/* Telling the user why a request is out of reach. */
#ifndef FC_SHORTFALL_H
#define FC_SHORTFALL_H

#include "driver/deepen.h"
#include "driver/session.h"

/* Writes the cause and the forecast to the result, and returns the status that fits them. */
fourcolor_status fourcolor__explain_shortfall(fc_session *session, const fc_part *part,
                                              const fc_shortfall *shortfall);

/* The same where every part is as narrow as was asked, and still the tolerance is not met. */
fourcolor_status fourcolor__blame_rounding(fc_session *session);

#endif
