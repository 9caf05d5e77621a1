"""What the Snakemake workflow needs: settings, cache keys and stage files."""
