# The prices that earlier releases used, in US dollars per million tokens. They stay so that earlier studies keep their
# costs. Any other model's price comes from the genai-prices package, or from its role's `price` in the config.
gpt-4.1: &gpt-4-1 {input: 2.00, cached_input: 0.50, output: 8.00, date: "2025-04-14"}
gpt-4.1-2025-04-14: *gpt-4-1
gpt-4.1-mini: {input: 0.40, cached_input: 0.10, output: 1.60, date: "2025-04-14"}
gpt-4o: {input: 2.50, cached_input: 1.25, output: 10.00, date: "2025-04-14"}
gpt-4o-mini: {input: 0.15, cached_input: 0.075, output: 0.60, date: "2025-04-14"}
gpt-4.1-nano: {input: 0.10, cached_input: 0.025, output: 0.40, date: "2025-04-14"}
gpt-5: {input: 1.25, cached_input: 0.125, output: 10.00, date: "2025-08-07"}
gpt-5-mini: {input: 0.25, cached_input: 0.025, output: 2.00, date: "2025-08-07"}

text-embedding-3-small: {input: 0.02, date: "2025-04-14"}
text-embedding-3-large: {input: 0.13, date: "2025-04-14"}
