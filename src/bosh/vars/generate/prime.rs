//! Finds the primes of an RSA key.
//!
//! AWS-LC's own search spends a third of its time on trial division, and tests one number at a
//! time. Here crypto-primes sieves the candidates and AWS-LC discards them in pairs, which with
//! AVX-512 is quicker than one alone. A prime must still pass the test that AWS-LC's search uses.

use std::ffi::c_int;
use std::ptr::{NonNull, null_mut};

use aws_lc_sys as lc;
use crypto_bigint::BoxedUint;
use crypto_primes::hazmat::SmallFactorsSieve;

use super::crypto_failure;
use crate::diagnostic::Result;

/// A random prime whose top two bits are set, so that the product of two has twice their length.
pub(crate) fn random(bits: u32) -> Result<BoxedUint> {
    let length = bits.try_into().map_err(crypto_failure)?;
    let tester = Tester::new()?;
    loop {
        let mut start = vec![0; bits as usize / 8];
        aws_lc_rs::rand::fill(&mut start).map_err(crypto_failure)?;
        start[0] |= 0b1100_0000;
        let start = BoxedUint::from_be_slice(&start, bits).map_err(crypto_failure)?;
        let mut sieve = SmallFactorsSieve::new(start, length, false).map_err(crypto_failure)?;
        while let (Some(first), Some(second)) = (sieve.next(), sieve.next()) {
            for (candidate, likely) in [&first, &second].into_iter().zip(tester.fermat([&first, &second])?) {
                if likely && tester.is_prime(candidate)? {
                    return Ok(candidate.clone());
                }
            }
        }
    }
}

/// An object that AWS-LC allocated, and the function that frees it.
struct Owned<T>(NonNull<T>, unsafe extern "C" fn(*mut T));

impl<T> Owned<T> {
    /// # Safety
    /// `pointer` is null, or a new object that `free` releases.
    unsafe fn new(pointer: *mut T, free: unsafe extern "C" fn(*mut T)) -> Result<Self> {
        NonNull::new(pointer).map(|pointer| Self(pointer, free)).ok_or_else(|| crypto_failure("no memory"))
    }

    fn get(&self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: `new` paired the object with its function, and nothing else frees it.
        unsafe { (self.1)(self.get()) }
    }
}

fn bignum(value: &BoxedUint) -> Result<Owned<lc::BIGNUM>> {
    let bytes = value.to_be_bytes();
    // SAFETY: the slice is only read, and a null last argument asks for a new number.
    unsafe { Owned::new(lc::BN_bin2bn(bytes.as_ptr(), bytes.len(), null_mut()), lc::BN_free) }
}

fn succeeded(status: c_int) -> Result<()> {
    if status == 1 { Ok(()) } else { Err(crypto_failure("a primality test")) }
}

struct Tester(Owned<lc::BN_CTX>);

impl Tester {
    fn new() -> Result<Self> {
        // SAFETY: the context is new.
        unsafe { Owned::new(lc::BN_CTX_new(), lc::BN_CTX_free) }.map(Self)
    }

    /// Whether a^n = a (mod n) for each odd n, as it is for every prime.
    fn fermat(&self, candidates: [&BoxedUint; 2]) -> Result<[bool; 2]> {
        let prepare = |candidate: &BoxedUint| -> Result<_> {
            // The paired routine is quick only when the base is as wide as the modulus.
            let (n, a, power) = (bignum(candidate)?, bignum(&(candidate >> 1))?, bignum(candidate)?);
            // SAFETY: both arguments are alive, and the result is new.
            let form = unsafe {
                Owned::new(lc::BN_MONT_CTX_new_consttime(n.get(), self.0.get()), lc::BN_MONT_CTX_free)?
            };
            Ok((power, a, n, form))
        };
        let ((power, a, n, n_form), (other, b, m, m_form)) =
            (prepare(candidates[0])?, prepare(candidates[1])?);
        // SAFETY: every object outlives the calls, and each result is a number of its own.
        #[rustfmt::skip]
        return unsafe {
            succeeded(lc::BN_mod_exp_mont_consttime_x2(
                power.get(), a.get(), n.get(), n.get(), n_form.get(),
                other.get(), b.get(), m.get(), m.get(), m_form.get(),
                self.0.get(),
            ))?;
            Ok([(power, a), (other, b)].map(|(x, y)| lc::BN_equal_consttime(x.get(), y.get()) == 1))
        };
    }

    /// Miller-Rabin, with the rounds that FIPS 186 asks of a random candidate.
    fn is_prime(&self, candidate: &BoxedUint) -> Result<bool> {
        const ROUNDS_FOR_GENERATION: c_int = 0;
        let (number, mut verdict) = (bignum(candidate)?, 0);
        // SAFETY: every object outlives the call, and the callback may be null.
        succeeded(unsafe {
            lc::BN_primality_test(
                &mut verdict,
                number.get(),
                ROUNDS_FOR_GENERATION,
                self.0.get(),
                0,
                null_mut(),
            )
        })?;
        Ok(verdict == 1)
    }
}
