// `cyto run` on IR, and `cyto compile`.
#include "tests/support.h"

// Each agent tells agent 0 its number, and agent 0 prints the sum.
static const char gather[] = "function void main()\n"
                             "start:\n"
                             "  uint self = SELF\n"
                             "  uint agents = AGENTS\n"
                             "  TELL 0, self\n"
                             "  Switch self, done, 0: next\n"
                             "next:\n"
                             "  uint sum = Phi start: 0, next: new_sum\n"
                             "  uint left = Phi start: agents, next: fewer\n"
                             "  uint number = LISTEN\n"
                             "  uint new_sum = Add sum, number\n"
                             "  uint fewer = Sub left, 1\n"
                             "  Switch fewer, next, 0: print\n"
                             "print:\n"
                             "  DEBUG new_sum\n"
                             "  Jump done\n"
                             "done:\n"
                             "  Return\n";

Test(ir_command, runs_a_population_on_every_engine) {
  test_write_file("p.ir", gather);
  FOR_EACH_ENGINE(engine) {
    const test_result result =
        test_shell("cyto run \"$SCRATCH/p.ir\" --agents 100 --engine %s", engine);
    cr_expect_eq(result.status, 0, "%s", result.errors);
    cr_expect_str_eq(result.output, "agent 0: 4950\n");
  }
}

Test(ir_command, a_gene_returns_to_its_caller_with_its_values_kept) {
  test_write_file("p.ir", "global int calls\n"
                          "function void gene()\n int n = Load calls\n int m = Add n, 1\n"
                          "Store calls, m\n Return\n"
                          "function void main(int x)\n uint entry = Address gene\n"
                          "int slot = GENE_EXPR entry, 77\n PROTEIN_FOLD slot\n"
                          "int called = PROTEIN_FOLD slot\n int n = Load calls\n"
                          "DEBUG called\n DEBUG n\n DEBUG x\n Return");
  cr_expect_str_eq(test_shell(IN_SCRATCH "cyto run p.ir --set R0=9").output, "1\n2\n9\n");
}

Test(ir_command, each_kind_of_output_leads_to_the_same_bytes) {
  test_write_file("p.ir", gather);
  const test_result result = test_shell(
      IN_SCRATCH
      "cyto compile p.ir -o p.bin && cyto compile p.ir -o - --emit bin | cmp - p.bin && "
      "cyto compile p.ir -o - --emit asm | cyto asm - -o - | cmp - p.bin && "
      "cyto compile p.ir -o q.s && cyto asm q.s -o - | cmp - p.bin && "
      "cyto compile p.ir -o - --emit ir >q.ir && cyto compile q.ir -o - | cmp - p.bin && "
      "cyto compile q.ir -o r.ir && cmp q.ir r.ir && cyto run p.bin --agents 10");
  cr_expect_eq(result.status, 0, "%s", result.errors);
  cr_expect_str_eq(result.output, "agent 0: 45\n");
}

Test(ir_command, an_error_shows_its_place_and_leaves_the_output_alone) {
  test_write_file("p.ir", "function void main()\r\n  Jump out\r\n");
  const char *output = test_write_file("p.bin", "old");
  const test_result result = test_shell(IN_SCRATCH "cyto compile p.ir -o p.bin");
  cr_expect_eq(result.status, 2);
  cr_expect_str_eq(result.errors, "p.ir:2:8: error: 'out' is not defined\n"
                                  "    2 |   Jump out\n"
                                  "      |        ^\n");
  cr_expect_str_eq(test_read_file(output, nullptr), "old");
}

Test(ir_command, refuses_bad_usage) {
  test_write_file("p.s", "HALT");
  static const char *const cases[][2] = {{"p.s", "needs -o"},
                                         {"-o p.bin", "one file"},
                                         {"p.s -o - --emit wasm", "not 'wasm'"},
                                         {"p.s -o p.ir", "needs IR or a shader"},
                                         {"missing.ir -o p.bin", "missing.ir"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const test_result result = test_shell(IN_SCRATCH "cyto compile %s", cases[i][0]);
    cr_expect_eq(result.status, 2, "%s", cases[i][0]);
    EXPECT_CONTAINS(result.errors, cases[i][1]);
  }
}

Test(ir_command, a_fault_has_its_line) {
  test_write_file("p.ir", "function int main(int x)\n  int y = Div 1, x\n  Return y\n");
  const test_result result = test_shell(IN_SCRATCH "cyto run p.ir");
  cr_expect_eq(result.status, 1);
  EXPECT_CONTAINS(result.errors, "p.ir:2:");
  EXPECT_CONTAINS(result.errors, "divide_by_zero");
}

Test(ir_command, a_run_gets_the_memory_that_its_program_needs) {
  test_write_file("p.ir", "global int a[100000]\nfunction void main(int i)\n"
                          "Store a, i, 7\n int x = Load a, 99999\n DEBUG x\n Return");
  cr_expect_str_eq(test_shell(IN_SCRATCH "cyto run p.ir --set R0=99999").output, "7\n");
  const test_result result = test_shell(IN_SCRATCH "cyto run p.ir --memory 512");
  cr_expect_eq(result.status, 2);
  EXPECT_CONTAINS(result.errors, "p.ir needs at least --memory 400384");
  EXPECT_CONTAINS(test_shell(IN_SCRATCH "cyto compile p.ir -o p.bin").errors, "--memory 400384");
}
