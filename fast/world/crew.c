#include "fast/world/crew.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>

// Phases follow one another within microseconds, which is less than a sleeping thread takes to wake.
enum { TRIES_BEFORE_SLEEP = 200 };

typedef struct worker {
  crew *team;
  pthread_t thread;
  sem_t go;
} worker;

struct crew {
  world *home;
  phase *work; // NULL tells the workers to stop
  sem_t done;
  uint32_t size;
  worker workers[];
};

static void await(sem_t *signal) {
  for (int tries = 0; tries < TRIES_BEFORE_SLEEP; tries++) {
    if (sem_trywait(signal) == 0) return;
    sched_yield();
  }
  while (sem_wait(signal) != 0) continue; // interrupted
}

/// A thread always gets the same shards, so that they stay in its cache. The caller is number 0.
static void do_share(crew *team, uint32_t number) {
  for (uint32_t index = number; index < team->home->shard_count; index += team->size + 1)
    team->work(&team->home->shards[index]);
}

static void *serve(void *argument) {
  worker *self = argument;
  crew *team = self->team;
  for (await(&self->go); team->work; await(&self->go)) {
    do_share(team, (uint32_t)(self - team->workers) + 1);
    sem_post(&team->done);
  }
  return NULL;
}

crew *fast_crew_start(world *w) {
  crew *team = fast_allocate(&w->memory, sizeof *team + (w->shard_count - 1) * sizeof(worker));
  if (!team) return NULL;
  team->home = w;
  sem_init(&team->done, 0, 0);

  // A new thread inherits the signal mask, so the host's signals stay with the host's threads. It
  // also inherits the floating-point mode, which is the default one here.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  for (; team->size < w->shard_count - 1; team->size++) {
    worker *hired = &team->workers[team->size];
    hired->team = team;
    sem_init(&hired->go, 0, 0);
    if (pthread_create(&hired->thread, NULL, serve, hired) != 0) break;
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return team;
}

static void signal_workers(crew *team, phase *work) {
  team->work = work;
  for (uint32_t k = 0; k < team->size; k++) sem_post(&team->workers[k].go);
}

void fast_crew_run(crew *threads, phase *work) {
  signal_workers(threads, work);
  do_share(threads, 0);
  for (uint32_t k = 0; k < threads->size; k++) await(&threads->done);
}

void fast_crew_stop(crew *threads) {
  if (!threads) return;
  signal_workers(threads, NULL);
  for (uint32_t k = 0; k < threads->size; k++) pthread_join(threads->workers[k].thread, NULL);
  free(threads);
}
