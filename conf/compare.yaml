defaults:
  - compare_schema
  - common
  - _self_

hydra:
  help:
    footer: "For example: rows=input,model.aspects columns=inference metrics=perplexity,npmi baseline=gibbs"
