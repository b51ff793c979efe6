# @package _global_
# How the shipped model is trained. It must suit any genre, so it learns no words and has a tight prior.
features: [T, S, I, form, paragraph, kind&L, kind&bulk, kind&introduces, elsewhere, kind&elsewhere, lead, reach]
balance: true
variance: 0.003
smoothing: 0.6
cue_weight: 1.0
choice: overlap
stand_alone: true
credit: >-
  Trained on Wikipedia biographies and their leads (Wikipedia's editors, CC BY-SA 3.0, by way of
  github.com/sronen/pnlp-final-project); on the openly licensed part of GUM and its annotators' abstracts
  (Zeldes, github.com/amir-zeldes/gum, CC BY and CC BY-SA); and on SQuALITY's plot summaries (Wang et al.,
  github.com/nyu-mll/SQuALITY, CC BY 4.0) of stories from Project Gutenberg.
