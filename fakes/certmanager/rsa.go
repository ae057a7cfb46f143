package certmanager

import (
	"crypto/rand"
	"crypto/rsa"
	"math/big"
	"sync"
)

// rsaKeys serves all stand-ins in the process.
var rsaKeys keyMaker

// keyMaker makes RSA keys that all differ, and that protect nothing. Finding two primes takes a tenth of a second or more,
// and a run asks for thousands of keys, so each new prime is paired with each earlier one.
type keyMaker struct {
	mu sync.Mutex
	// primes and unused are by the size of the key. unused has the primes that the latest one has not been paired with.
	primes, unused map[int][]*big.Int
}

func (m *keyMaker) next(bits int) (*rsa.PrivateKey, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.primes == nil {
		m.primes, m.unused = map[int][]*big.Int{}, map[int][]*big.Int{}
	}
	for {
		if len(m.unused[bits]) == 0 {
			prime, err := rand.Prime(rand.Reader, bits/2)
			if err != nil {
				return nil, err
			}
			m.unused[bits], m.primes[bits] = m.primes[bits], append(m.primes[bits], prime)
			continue
		}
		p, q := m.primes[bits][len(m.primes[bits])-1], m.unused[bits][0]
		m.unused[bits] = m.unused[bits][1:]
		if key, isValid := keyOf(p, q); isValid {
			return key, key.Validate()
		}
	}
}

// keyOf fails for the few primes for which the usual exponent has no inverse.
func keyOf(p, q *big.Int) (_ *rsa.PrivateKey, isValid bool) {
	const exponent = 65537
	one := big.NewInt(1)
	totient := new(big.Int).Mul(new(big.Int).Sub(p, one), new(big.Int).Sub(q, one))
	private := new(big.Int).ModInverse(big.NewInt(exponent), totient)
	if private == nil {
		return nil, false
	}
	key := &rsa.PrivateKey{PublicKey: rsa.PublicKey{N: new(big.Int).Mul(p, q), E: exponent}, D: private, Primes: []*big.Int{p, q}}
	key.Precompute()
	return key, true
}
