"""The Train views of the learners with one small network: imitation, DQN and policy gradient."""
