/* The schemes to compare, and what the papers say of them. docs/choosing.md names the papers. */
#include "schemes/scheme.h"

static const char survey[] = "Kocabas", comparison[] = "Alese";
static const char nothing[] = "nothing", sums[] = "weighted sums", anything[] = "anything";

enum { PACKED_ROWS = 16384 }; /* one full ciphertext, in libhe and in Lattigo's long QT */

/* The survey's Tables 4 and 5 are for a whole day. */
#define DAY_MS(seconds) ((seconds)*1000.0 / SURVEY_BEATS)

/* Tables 2 to 5 of Alese et al., whose message also has 100 bytes. */
#define COMPARED(keygen, encrypt, decrypt, bytes) \
  .published = {comparison, keygen, encrypt, decrypt, (bytes) / 100.0, {0}}
#define MESSAGE_CIPHER(title, implementation, bits, strength, when, ...) \
  { \
    title, nothing, strength, when, measure_cipher, &(implementation), .size = (bits), \
                                                                       COMPARED(__VA_ARGS__) \
  }
#define RSA(bits, ...) MESSAGE_CIPHER("RSA-" #bits, rsa_cipher, bits, __VA_ARGS__)
#define ELGAMAL(bits, ...) MESSAGE_CIPHER("EC-ElGamal-" #bits, ec_elgamal_cipher, bits, __VA_ARGS__)
#define VANSTONE(bits, ...) \
  MESSAGE_CIPHER("Menezes-Vanstone-" #bits, menezes_vanstone_cipher, bits, __VA_ARGS__)

const scheme catalogue[] = {
    {"AES-128-GCM", nothing, 128, ALWAYS, measure_cipher, .cipher = &aes_gcm_cipher, .size = 128,
     .published = {survey, .encrypt = 0.06e-3, .decrypt = 0.06e-3, .growth = 1}},
    {"ECDH P-256", nothing, 128, ALWAYS, measure_cipher, .cipher = &ecdh_cipher, .size = 256,
     .published = {survey, .encrypt = 0.23, .growth = 2},
     .note = "ECDH carries no message: its times are the sender's and the receiver's to agree on "
             "32 bytes."},
    {"ECIES P-256", nothing, 128, ALWAYS, measure_cipher, .cipher = &ecies_cipher, .size = 256,
     .published = {survey, .encrypt = DAY_MS(40.3), .decrypt = DAY_MS(38.7), .growth = 6.3}},

    RSA(1024, 80, ALWAYS, 1312.7, 166.9, 15.7, 128),
    RSA(2048, 112, NOT_QUICK, 6804.6, 290.2, 122.4, 256),
    RSA(3072, 128, NOT_QUICK, 32108.0, 310.5, 293.2, 384),
    RSA(7680, 192, FULL_ONLY, 322843.0, 352.1, 2932.8, 960),
    RSA(15360, 256, FULL_ONLY, 0, 0, 0, 1920),
    ELGAMAL(160, 80, NOT_QUICK, 198.6, 17.9, 15.7, 288),
    ELGAMAL(224, 112, NOT_QUICK, 208.3, 95.9, 18.7, 342),
    ELGAMAL(256, 128, ALWAYS, 243.5, 35.1, 21.1, 387),
    ELGAMAL(384, 192, NOT_QUICK, 294.0, 74.9, 47.7, 485),
    ELGAMAL(521, 256, NOT_QUICK, 447.8, 138.2, 109.9, 525),
    VANSTONE(160, 80, NOT_QUICK, 198.6, 15.7, 15.5, 145),
    VANSTONE(224, 112, NOT_QUICK, 208.3, 18.8, 17.2, 170),
    VANSTONE(256, 128, ALWAYS, 243.5, 25.0, 20.3, 196),
    VANSTONE(384, 192, NOT_QUICK, 294.0, 50.1, 47.6, 243),
    VANSTONE(521, 256, NOT_QUICK, 447.8, 109.9, 108.5, 263),

    {"CP-ABE, BSW", nothing, 100, ALWAYS, measure_rabe, .variant = "bsw",
     .published = {survey, .encrypt = DAY_MS(58e3), .decrypt = DAY_MS(32.5e3), .growth = 528},
     .note = "The ABE rows have a policy of 10 attributes."},
    {"KP-ABE, LSW", nothing, 100, ALWAYS, measure_rabe, .variant = "lsw",
     .note = "LSW stands in for GPSW, which rabe does not have."},
    {"KP-ABE, YCT", nothing, 0, ALWAYS, measure_rabe, .variant = "yct",
     .published = {survey, .encrypt = DAY_MS(439.5), .decrypt = DAY_MS(615.3), .growth = 42},
     .note = "The published CP-ABE has a 1,536-bit pairing, and the published KP-ABE a 256-bit "
             "curve with no pairing."},

    {"(x + pr) mod n", "sums, products", 0, ALWAYS, measure_additive, .additive = &residue_additive,
     .size = 1024, .rows = {[JOB_MEAN] = 1024, [JOB_GENOME] = 1}},
    {"Paillier-1024", sums, 80, QUICK_ONLY, measure_additive, .additive = &paillier_additive,
     .size = 1024, .rows = {[JOB_MEAN] = 32, [JOB_GENOME] = 1}},
    {"Paillier-3072", sums, 128, NOT_QUICK, measure_additive, .additive = &paillier_additive,
     .size = 3072, .rows = {[JOB_MEAN] = 32, [JOB_GENOME] = 1},
     .published = {survey, .encrypt = DAY_MS(49.2e3), .decrypt = DAY_MS(48.3e3), .growth = 96,
                   .compute = {[JOB_MEAN] = DAY_MS(9.7)}},
     .note = "The survey's Paillier modulus has 6,144 bits."},
    {"Paillier-4096", sums, 128, NOT_QUICK, measure_additive, .additive = &paillier_additive,
     .size = 4096, .rows = {[JOB_MEAN] = 16, [JOB_GENOME] = 1}},
    {"additive ElGamal P-256", sums, 128, ALWAYS, measure_additive,
     .additive = &ec_elgamal_additive, .size = 256, .rows = {[JOB_MEAN] = 256, [JOB_GENOME] = 1}},
    {"additive ElGamal P-384", sums, 192, NOT_QUICK, measure_additive,
     .additive = &ec_elgamal_additive, .size = 384, .rows = {[JOB_MEAN] = 256, [JOB_GENOME] = 1}},

    {"BGV", "to a set depth", 128, ALWAYS, measure_lattigo, .variant = "long-qt-table",
     .is_rival = true, .rows = {8192, PACKED_ROWS, 8192},
     .published = {survey, .encrypt = DAY_MS(3956), .decrypt = DAY_MS(1868), .growth = 1.3e6,
                   .compute = {[JOB_MEAN] = DAY_MS(502 * 60)}}},
    {"BGV, owner multiplies", "to a set depth", 128, ALWAYS, measure_lattigo, .variant = "long-qt",
     .rows = {[JOB_LONG_QT] = PACKED_ROWS},
     .published = {survey, .compute = {[JOB_LONG_QT] = DAY_MS(1165 * 60)}}},
    {"libhe paper-1024, 4 slots", anything, 0, QUICK_ONLY, measure_libhe, .variant = "paper-1024",
     .size = 4, .rows = {4, 4, 4}},
    {"libhe paper-1024, public key", anything, 0, QUICK_ONLY, measure_libhe,
     .variant = "paper-1024", .size = 1, .rows = {4}, .public_key = true},
    {"libhe small, 32 slots", anything, 0, NOT_QUICK, measure_libhe, .variant = "small", .size = 32,
     .rows = {512, 32, 32}},
    {"libhe secure-128", anything, 0, NOT_QUICK, measure_libhe, .variant = "secure-128", .size = 1,
     .rows = {PACKED_ROWS, PACKED_ROWS, 8}},
    {"libhe secure-128, public key", anything, 0, NOT_QUICK, measure_libhe, .variant = "secure-128",
     .size = 1, .rows = {PACKED_ROWS}, .public_key = true},
    {0}};
