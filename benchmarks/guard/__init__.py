"""The accuracy guard: every job's score on its development data, beside a recorded floor."""
