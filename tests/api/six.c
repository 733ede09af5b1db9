#include "api/six.h"

static void declare_signed(party *p, he_program *program, const char *name, unsigned bits) {
  char type[16];
  (void)snprintf(type, sizeof type, "i%u", bits);
  require_ok(p->ev, he_program_declare(p->ev, program, name, type, NULL));
}

void check_every_pair(party *p, unsigned a_bits, unsigned b_bits) {
  he_program *program = party_parse(p, "a + b, a - b, a * b, a / b, a < b, a == b");
  declare_signed(p, program, "a", a_bits);
  declare_signed(p, program, "b", b_bits);
  require_ok(p->ev, he_program_compile(p->ev, program, p->params));
  for (int a = -(1 << a_bits) / 2; a < (1 << a_bits) / 2; a++)
    for (int b = -(1 << b_bits) / 2; b < (1 << b_bits) / 2; b++) {
      const he_int *inputs[] = {party_encrypt(p, 6, he_program_input_type(program, 0), a),
                                party_encrypt(p, 7, he_program_input_type(program, 1), b)};
      const int expected[] = {a + b, a - b, a * b, b ? a / b : 0, a < b, a == b};
      require_ok(p->ev, he_program_run(p->ev, p->ints, 6, program, inputs, 2));
      for (int i = 0; i < 6; i++) {
        int64_t value = 0;
        const he_status status = he_decrypt(p->ev, &value, p->secret, p->ints[i]);
        require(status == (i == 3 && b == 0 ? HE_ERR_NA : HE_OK) && value == expected[i],
                "operation %d of %d and %d", i, a, b);
      }
    }
  he_program_free(program);
}
