package io.polyband.solver.joint;

public class K { static double fade; public static double DAMP=0.5; public static double STATED=0; public static double TIGHT=0.6; public static double FADE=0.97; public static double CAP=10; public static double LEARN=0; public static double PRIOR=0.2; public static double V=1; public static double S=1; public static double UP=0; public static double A=0; public static double B=0; public static double C=0; public static double D=0;}
