#include "fast/world/crew.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>

// Phases follow one another within microseconds, which is less than a sleeping thread takes to wake.
enum { TRIES_BEFORE_SLEEP = 1000 };

typedef struct helper {
  crew *team;
  pthread_t thread;
  sem_t go;
} helper;

struct crew {
  world *home;
  phase *work;
  // The rest of these are atomic. A phase ends when its shards are done, whoever has turned up.
  bool stopping;
  int callers_processor;
  uint32_t shards_left;
  bool *unclaimed; // for each shard
  sem_t done;
  uint32_t size;
  helper helpers[];
};

static void await(sem_t *signal) {
  for (int tries = 0; tries < TRIES_BEFORE_SLEEP; tries++) {
    if (sem_trywait(signal) == 0) return;
    sched_yield();
  }
  while (sem_wait(signal) != 0) continue; // interrupted
}

static bool claim(crew *team, uint32_t index) {
  return __atomic_load_n(&team->unclaimed[index], __ATOMIC_RELAXED) &&
         __atomic_exchange_n(&team->unclaimed[index], false, __ATOMIC_ACQUIRE);
}

/// Each thread starts with the same shards, so that they stay in its cache, and then helps with the
/// others. The caller is number 0.
static void do_share(crew *team, uint32_t number) {
  world *w = team->home;
  const uint32_t start = number * w->shard_count / w->worker_count;
  for (uint32_t k = 0; k < w->shard_count; k++) {
    const uint32_t index = (start + k) % w->shard_count;
    if (!claim(team, index)) continue;
    team->work(&w->shards[index], &w->workers[number]);
    if (__atomic_sub_fetch(&team->shards_left, 1, __ATOMIC_ACQ_REL) == 0) sem_post(&team->done);
  }
}

/// In a virtual machine Linux often puts a woken thread beside its waker, since an idle processor
/// looks busy there, and takes milliseconds to move it. This is advice, so it may fail.
static void move_off_processor(pthread_t thread) {
  cpu_set_t allowed, others;
  if (pthread_getaffinity_np(thread, sizeof allowed, &allowed) != 0) return;
  others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

static void *serve(void *argument) {
  helper *self = argument;
  crew *team = self->team;
  for (await(&self->go); !__atomic_load_n(&team->stopping, __ATOMIC_RELAXED); await(&self->go)) {
    if (sched_getcpu() == __atomic_load_n(&team->callers_processor, __ATOMIC_RELAXED))
      move_off_processor(pthread_self());
    do_share(team, (uint32_t)(self - team->helpers) + 1);
  }
  return nullptr;
}

crew *fast_crew_start(world *w) {
  const uint32_t wanted = w->worker_count - 1;
  crew *team = fast_allocate(&w->memory, sizeof *team + wanted * sizeof(helper) + w->shard_count);
  if (!team) return nullptr;
  team->home = w;
  team->unclaimed = (bool *)(team->helpers + wanted);
  sem_init(&team->done, 0, 0);

  // A new thread inherits the signal mask, so the host's signals stay with the host's threads. It
  // also inherits the floating-point mode, which is the default one here.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  for (; team->size < wanted; team->size++) {
    helper *hired = &team->helpers[team->size];
    hired->team = team;
    sem_init(&hired->go, 0, 0);
    if (pthread_create(&hired->thread, nullptr, serve, hired) != 0) break;
    move_off_processor(hired->thread);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return team;
}

static void signal_helpers(crew *team) {
  for (uint32_t k = 0; k < team->size; k++) sem_post(&team->helpers[k].go);
}

void fast_crew_run(crew *threads, phase *work) {
  const uint32_t shards = threads->home->shard_count;
  threads->work = work;
  __atomic_store_n(&threads->callers_processor, sched_getcpu(), __ATOMIC_RELAXED);
  __atomic_store_n(&threads->shards_left, shards, __ATOMIC_RELAXED);
  for (uint32_t index = 0; index < shards; index++)
    __atomic_store_n(&threads->unclaimed[index], true, __ATOMIC_RELEASE);
  signal_helpers(threads);
  do_share(threads, 0);
  await(&threads->done);
}

void fast_crew_stop(crew *threads) {
  if (!threads) return;
  __atomic_store_n(&threads->stopping, true, __ATOMIC_RELAXED);
  signal_helpers(threads);
  for (uint32_t k = 0; k < threads->size; k++) pthread_join(threads->helpers[k].thread, nullptr);
  free(threads);
}
