"""Serves `seal-peer product bfv|bgv PRIME...`, for `he-bench packed`.

It prints the median seconds of a product with relinearisation in SEAL, at degree 16,384. SEAL keeps
the last prime for its keys, so its ciphertexts have one prime fewer than libhe's.
"""

import statistics
import sys
import time

import numpy as np  # type: ignore[import-not-found, unused-ignore]
import seal  # type: ignore[import-not-found, unused-ignore]

DEGREE, PLAIN_MODULUS, RUNS = 16384, 65537, 5


def time_product(scheme: str, primes: list[int]) -> float:
    parameters = seal.EncryptionParameters(getattr(seal.scheme_type, scheme))
    parameters.set_poly_modulus_degree(DEGREE)
    parameters.set_coeff_modulus([seal.Modulus(prime) for prime in primes])
    parameters.set_plain_modulus(PLAIN_MODULUS)
    context = seal.SEALContext(parameters)
    generator = seal.KeyGenerator(context)
    keys = generator.create_relin_keys()
    encoder, server = seal.BatchEncoder(context), seal.Evaluator(context)
    encryptor = seal.Encryptor(context, generator.create_public_key())
    slots = np.random.default_rng().integers(0, 2, (2, DEGREE))
    left, right = (encryptor.encrypt(encoder.encode(row)) for row in slots)

    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        result = server.multiply(left, right)
        server.relinearize_inplace(result, keys)
        seconds.append(time.perf_counter() - start)
    found = encoder.decode(seal.Decryptor(context, generator.secret_key()).decrypt(result))
    if not np.array_equal(found, slots[0] * slots[1]):
        sys.exit("a product is wrong")
    return statistics.median(seconds)


if __name__ == "__main__":
    print(time_product(sys.argv[2], [int(prime) for prime in sys.argv[3:]]))
