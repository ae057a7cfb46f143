description: Each accepted edit moves observedGeneration, though the status stays True.
requirements: [PC-7]
