// Times mlpack's perceptron on the dense rows in a folder.
//
//   mlpack-peer FOLDER EPOCHS
//
// Prints the median of five runs in seconds, and the training error.
#include <mlpack/core.hpp>
#include <mlpack/methods/perceptron.hpp>

#include <algorithm>
#include <chrono>

int main(int, char** argv) {
  const std::string folder = argv[1];
  const int epochs = std::stoi(argv[2]);
  arma::mat x;
  arma::vec y;
  if (!x.load(folder + "/values", arma::raw_binary) || !y.load(folder + "/labels", arma::raw_binary)) return 1;
  x.reshape(x.n_elem / y.n_elem, y.n_elem);
  const auto labels = arma::conv_to<arma::Row<size_t>>::from(y);
  const size_t classes = labels.max() + 1;

  std::vector<double> seconds;
  arma::Row<size_t> predicted;
  for (int run = 0; run < 5; run++) {
    const auto start = std::chrono::steady_clock::now();
    // One epoch a call: given more, mlpack would stop at the first clean one.
    mlpack::Perceptron<> model(classes, x.n_rows, 1);
    for (int epoch = 0; epoch < epochs; epoch++) model.Train(x, labels, classes);
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    model.Classify(x, predicted);
  }
  std::sort(seconds.begin(), seconds.end());
  std::cout << seconds[2] << ' ' << double(arma::accu(predicted != labels)) / y.n_elem << '\n';
}
