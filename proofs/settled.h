// Why the letters that step 1 of the exchange has sorted are still there at its end.
#ifndef CYTO_PROOFS_SETTLED_H
#define CYTO_PROOFS_SETTLED_H

#include "spec/acsl/delivery.h"
#include "spec/acsl/settling.h"

/*@
  // B is the end of step 1, and C the end of the exchange.
  axiomatic Settling {
  predicate Settles{A, B, C}(ref_world w, integer listed) =
    w.pool.owners == w.parameters.agents && BookmarksOk{A}(w) && Bounded{B}(w.pool) &&
    Sorted{A, B}(w, listed, 0) && SameLives{A, B}(w) && SameTaken{A, B}(w) &&
    Stay{B, C}(w.pool) && SameLetters{B, C}(w) && OnlyTaken{B, C}(w) &&
    NoneTaken{C}(w) && SameLives{B, C}(w);
  lemma settled_old{A, B, C}: \forall ref_world w, integer listed;
    Settles{A, B, C}(w, listed) ==> NoneLost{A, C}(w) && NoneInvented{A, C}(w, listed, 0);
  lemma settled_new{A, B, C}: \forall ref_world w, integer listed;
    Settles{A, B, C}(w, listed) ==> Delivered{A, C}(w, listed, 0);
  }
*/

#endif
