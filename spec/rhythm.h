// The numbers behind the day's rhythm and the instincts, as initialisers so that each engine can
// place them in the memory that suits it.
#ifndef CYTO_SPEC_RHYTHM_H
#define CYTO_SPEC_RHYTHM_H

enum {
  CYTO_DAY = 240,  // ticks in a day
  CYTO_NOON = 120, // the phase at tick 0, and the peak of ATP_GEN
  CYTO_INSTINCTS = 10,
  CYTO_INSTINCT_REST = 6,
};

#define CYTO_INSTINCT_BASES {0, 300, 500, 800, 600, 200, 1000, 700, 1200, 400}
#define CYTO_INSTINCT_PEAKS {0, 140, 120, 140, 100, 0, 20, 120, 120, 140}

// 5500 + 4500 cos(2 pi k / 240), rounded to nearest, for a distance k of 0 to 120 from the peak.
#define CYTO_CURVE                                                                         \
  {                                                                                        \
      10000, 9998, 9994, 9986, 9975, 9962, 9945, 9925, 9902, 9876, 9847, 9815, 9780, 9742, \
      9701,  9657, 9611, 9562, 9510, 9455, 9397, 9337, 9274, 9209, 9141, 9070, 8997, 8922, \
      8844,  8764, 8682, 8598, 8511, 8423, 8332, 8239, 8145, 8049, 7951, 7851, 7750, 7647, \
      7543,  7437, 7330, 7222, 7113, 7002, 6891, 6778, 6665, 6551, 6436, 6320, 6204, 6087, \
      5970,  5853, 5736, 5618, 5500, 5382, 5264, 5147, 5030, 4913, 4796, 4680, 4564, 4449, \
      4335,  4222, 4109, 3998, 3887, 3778, 3670, 3563, 3457, 3353, 3250, 3149, 3049, 2951, \
      2855,  2761, 2668, 2577, 2489, 2402, 2318, 2236, 2156, 2078, 2003, 1930, 1859, 1791, \
      1726,  1663, 1603, 1545, 1490, 1438, 1389, 1343, 1299, 1258, 1220, 1185, 1153, 1124, \
      1098,  1075, 1055, 1038, 1025, 1014, 1006, 1002, 1000}

#endif
