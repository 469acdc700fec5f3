/* Numbers are read and written with a decimal point, whatever locale a program that links the
 * library has set. These switch the calling thread only. */
#ifndef LCS_CORE_LOCALE_H
#define LCS_CORE_LOCALE_H

#include <locale.h>

/* Returns the locale to go back to. */
static inline locale_t lcs_locale_enter(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void lcs_locale_leave(locale_t earlier) {
    locale_t own = uselocale(earlier);
    if (own != earlier)
        freelocale(own);
}

#endif
