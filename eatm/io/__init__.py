"""Users' files and MediaWiki in; atomic, versioned files out."""
