"""What every part needs: errors, files, names, seeds, records, options, threads and compiling."""
