#include "fast/world/ranks.h"

#include "fast/world/waiting.h"

// A group can straddle ranks only as the last of one and the first of the next.
enum { FIRST_GROUP, LAST_GROUP, EDGES };

/// What each rank tells all others in a round.
typedef struct news {
  cyto_tick_report report;
  uint32_t read[EDGES];      // the entries at the start of the log that its agents are done with
  bool holds_barrier[EDGES]; // it has a living member that is not at the barrier
  bool is_busy;
} news;
static_assert(sizeof(news) <= NEWS_BYTES, "a label has no room for the news");

static news news_from(const world *w, uint32_t rank) {
  news told;
  read_news(&w->post, rank, &told, sizeof told);
  return told;
}

/// A failure of any rank becomes that of all.
static bool tell_news(world *w, const news *own) {
  if (fast_run_round(&w->post, own, sizeof *own)) return true;
  w->memory.failed = true;
  return false;
}

void fast_add_up_reports(const world *w, cyto_tick_report *report) {
  *report = (cyto_tick_report){};
  for (uint32_t rank = 0; rank < w->ranks; rank++) {
    const cyto_tick_report part = news_from(w, rank).report;
    report->steps += part.steps;
    report->faults += part.faults;
    report->living += part.living;
  }
}

// Routes. Those of all this rank's shards to one shard elsewhere travel as one, in id order.

static any_list *list_on(route *way, uint32_t kind) {
  if (kind == VOLLEY_VALUES) return &way->volley_values.any;
  return kind == MAIL ? &way->mail.any : &way->receipts.any;
}
static uint32_t *count_of(shard *s, uint32_t kind) {
  return kind == RECEIPTS ? &s->receipt_count : &s->mail_count;
}
static size_t item_size(uint32_t kind) {
  return kind == MAIL ? sizeof(envelope) : sizeof(uint32_t);
}

static void pack_routes_to(world *w, uint32_t rank, uint32_t kind) {
  const uint32_t first = first_shard_of(&w->parts, rank), end = first_shard_of(&w->parts, rank + 1);
  for (uint32_t index = first; index < end; index++) {
    FOR_EACH_SHARD(s, w) {
      any_list *list = list_on(&s->routes[index], kind);
      if (list->count == 0) continue;
      fast_pack(&w->post, &w->post.out[rank], kind, index - first, list->items,
                list->count * item_size(kind));
      *count_of(s, kind) -= list->count;
      list->count = 0;
    }
  }
}

static void pack_routes(world *w, uint32_t kind) {
  uint32_t any = 0;
  FOR_EACH_SHARD(s, w) any |= *count_of(s, kind);
  for (uint32_t rank = 0; any && rank < w->ranks; rank++)
    if (rank != w->rank) pack_routes_to(w, rank, kind);
}

uint64_t fast_unpack_routes(world *w, uint32_t rank) {
  uint64_t total = 0;
  FOR_EACH_RECORD(record, &w->post.in[rank]) {
    if (record->kind != MAIL && record->kind != VOLLEY_VALUES && record->kind != RECEIPTS) continue;
    const uint32_t count = (uint32_t)(record->size / item_size(record->kind));
    *list_on(&routes_from(w, rank)[record->index], record->kind) =
        (any_list){items_of(record), count, count};
    total += count;
  }
  return total;
}

// Groups

static group *group_at(const world *w, int edge) {
  return group_of(w, edge == FIRST_GROUP ? w->first : w->first + w->size - 1);
}

/// Every holder of the group comes to the same conclusions from the same news.
static void settle_group(world *w, group *members) {
  const rank_range holders = holders_of(w, members);
  uint32_t read = UINT32_MAX;
  bool is_held = false;
  for (uint32_t rank = holders.first; rank <= holders.last; rank++) {
    const news told = news_from(w, rank);
    const int edge = rank == holders.first ? LAST_GROUP : FIRST_GROUP;
    if (told.read[edge] < read) read = told.read[edge];
    is_held |= told.holds_barrier[edge];
  }
  if (members->log) fast_drop_broadcasts(w, members->log, read);
  if (members->at_barrier && !is_held) fast_open_barrier(w, members);
}

// Rounds

bool fast_run_first_round(world *w, const cyto_tick_report *report, bool quiet) {
  if (!quiet && !w->memory.failed) {
    pack_routes(w, MAIL);
    pack_routes(w, VOLLEY_VALUES);
    fast_pack_effects(w);
    fast_announce_questions(w);
  }
  news own = {.report = *report, .is_busy = !quiet || fast_has_bundles(&w->post)};
  own.report.living = w->living;
  if (!tell_news(w, &own)) return false;
  for (uint32_t rank = 0; rank < w->ranks; rank++)
    if (news_from(w, rank).is_busy) return true;
  return false;
}

void fast_run_second_round(world *w) {
  news own = {.report = news_from(w, w->rank).report};
  own.report.living = w->living;
  for (int edge = 0; w->size && edge < EDGES; edge++) {
    const group *members = group_at(w, edge);
    own.read[edge] = members->log ? fast_count_read_broadcasts(members->log) : 0;
    own.holds_barrier[edge] = members->at_barrier != members->living;
  }
  pack_routes(w, RECEIPTS);
  if (!tell_news(w, &own) || w->memory.failed) return;

  for (int edge = 0; edge < EDGES; edge++)
    if (w->straddlers[edge]) settle_group(w, w->straddlers[edge]);
  fast_take_question_notices(w);
  fast_take_host_results(w);
}
